#include "tests/privilege/sandboxed_test.h"
#include "tests/support/test.h"
#include "ui/diagnostics/authorisation.h"

#include <future>

using namespace latscope;
using namespace latscope::test;

/// Each case starts a polkitd of its own, and runs this program again beside it as user nobody.
class OutlookTest : public QObject {
    Q_OBJECT

private slots:
    void forecast_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("launch");
        QTest::addColumn<AuthorisationOutlook>("expected");
        using enum AuthorisationOutlook;
        QTest::newRow("allowed") << "YES"
                                 << "/opt/bin/test" << Granted;
        QTest::newRow("denied") << "NO"
                                << "/opt/bin/test" << Refused;
        QTest::newRow("password") << "ASK"
                                  << "/opt/bin/test" << Prompts;
        QTest::newRow("build tree") << "YES"
                                    << "/opt/tree/bin/test" << Prompts; // our action's rule does not apply
        QTest::newRow("no polkitd") << "STOPPED"
                                    << "/opt/bin/test" << NoService;
        QTest::newRow("no bus") << "YES"
                                << "DBUS_SYSTEM_BUS_ADDRESS=unix:path=/opt/none /opt/bin/test" << NoService;
        QTest::newRow("no pkexec") << "YES"
                                   << "PATH=/opt/bin /opt/bin/test" << NoLauncher;
    }
    void forecast() {
        QFETCH(QString, rule);
        QFETCH(QString, launch);
        QFETCH(AuthorisationOutlook, expected);
        if (qEnvironmentVariableIsSet("LATSCOPE_BESIDE_POLKIT")) {
            // Twice, and each on a new thread, as the page's worker does.
            for (int round = 0; round < 2; ++round)
                QCOMPARE(describeOutlook(std::async(std::launch::async, queryAuthorisation).get()),
                         describeOutlook(expected));
            return;
        }
        SKIP_UNLESS(canHost("/usr/lib/polkit-1/polkitd"), "needs root, polkitd and namespaces");
        // polkit-qt may lie in a cache that user nobody cannot read.
        const QString script =
            QStringLiteral("mkdir -p /opt/tree/bin; cp \"$TEST\" /opt/bin/test; cp /opt/bin/test /opt/tree/bin\n"
                           "cp \"$(ldd \"$TEST\" | grep -o '/.*libpolkit-qt[^ ]*')\" /opt\n"
                           "as_nobody LD_LIBRARY_PATH=/opt LATSCOPE_BESIDE_POLKIT=1 %1 'forecast:%2'")
                .arg(launch, QTest::currentDataTag());
        qputenv("TEST", QCoreApplication::applicationFilePath().toUtf8());
        const auto outcome =
            runProgram(sourcePath("tests/privilege/with-polkit.sh"), {builtProgram("."), rule, script});
        QVERIFY2(outcome.status == 0 && outcome.out.contains("PASS   : OutlookTest::forecast"),
                 outcome.out + outcome.err);
    }
};
LATSCOPE_TEST(OutlookTest);

#include "outlook_test.moc"
