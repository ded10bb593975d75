#include "tests/doctor/patient.h"
#include "tests/support/test.h"
#include "ui/diagnostics/diagnostics_page.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QScrollArea>
#include <QSignalSpy>

#include <condition_variable>
#include <mutex>

using namespace latscope;
using namespace latscope::test;

namespace {

constexpr int patience = 120'000;

Verification someVerification() {
    using enum Agreement;
    using enum Metric;
    return {
        CpuId{7},
        {{CacheLevel::L1, 16 << 10, 1.3, false, {{L1HitRate, 1, 0.999, Agrees}}},
         {CacheLevel::L2, 256 << 10, 4.4, false, {{L1MissLatency, 4.4, 4.6, Agrees}, {L2HitRate, 1, 0.99, Agrees}}},
         {CacheLevel::Dram, 216 << 20, 88, false, {{L1MissLatency, 88, 43, Differs}, {L3HitRate, 0, 0.04, Agrees}}}}};
}

Examiner examinerOf(const Patient& patient, AuthorisationOutlook outlook = AuthorisationOutlook::Prompts) {
    return {.evidence = [patient] { return patient.evidence; },
            .trial = [patient](const TrialOptions&) -> Result<Plan> { return patient.plan(); },
            .verify = [](const TrialOptions&) -> Result<Verification> { return someVerification(); },
            .authorisation = [outlook] { return outlook; }};
}

Patient gceGuest() {
    return Patient().guest("KVMKVMKVM", "Google", "Google Compute Engine").without("cpu");
}

QPushButton* button(const QWidget& page, const char* name) {
    return page.findChild<QPushButton*>(name);
}

QString labelText(const QWidget& page, const char* name) {
    return page.findChild<QLabel*>(name)->text();
}

bool settles(const DiagnosticsPage& page) {
    return QTest::qWaitFor([&] { return !page.isBusy(); }, patience);
}

bool showsUp(DiagnosticsPage& page) {
    page.resize(1280, 640);
    page.show();
    return QTest::qWaitForWindowExposed(&page) && settles(page);
}

Result<Verification> waitForStop(const TrialOptions& options) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait(lock, options.stop, [] { return false; });
    return someVerification();
}

} // namespace

class DiagnosticsPageTest : public QObject {
    Q_OBJECT

private slots:
    void init() { Theme::apply(ThemeChoice::Light); }

    void itChecksThisMachineByItself() {
        DiagnosticsPage page(nullptr, {.authorisation = [] { return AuthorisationOutlook::Prompts; }});
        QVERIFY(showsUp(page));
        QVERIFY2(page.report(), qPrintable(labelText(page, "status")));
        QCOMPARE(page.report()->find(Capability::Probe)->status(), Status::Available);
        QCOMPARE(page.findChild<QListWidget*>()->count(), 11);
    }

    void commandsAndTheReportCanBeCopied() {
        DiagnosticsPage page(nullptr, examinerOf(gceGuest()));
        QVERIFY(showsUp(page));
        QCOMPARE(labelText(page, "verdict"), "This virtual machine has no performance counters; the probe works.");
        QVERIFY(!button(page, "authorise")->isVisible());
        button(page, "copyCommand")->click();
        QVERIFY(QApplication::clipboard()->text().endsWith("--performance-monitoring-unit=standard"));
        button(page, "copyReport")->click();
        QVERIFY(QApplication::clipboard()->text().contains("| Core counters | core_counters | blocked | no_vpmu |"));
    }

    void choosingACapabilityShowsItsEvidence() {
        DiagnosticsPage page(nullptr, examinerOf(gceGuest()));
        QVERIFY(showsUp(page));
        const auto shown = [&] {
            QString text;
            for (const auto* label : page.findChildren<QLabel*>("evidence"))
                text += label->isVisible() ? label->text() : "";
            return text;
        };
        QCOMPARE(shown(), "");
        page.findChild<QListWidget*>()->setCurrentRow(raw(Capability::DdrLatency));
        QVERIFY(shown().contains("no uncore_imc PMU") && !shown().contains("no cpu PMU"));

        button(page, "recheck")->click();
        QVERIFY(settles(page));
        QVERIFY(shown().contains("no uncore_imc PMU"));
    }

    void authorisingIsForecastAndLeftToTheWindow() {
        const Patient user = Patient().ordinaryUser();
        DiagnosticsPage page(nullptr, examinerOf(user, AuthorisationOutlook::Refused));
        QVERIFY(showsUp(page));
        QVERIFY(labelText(page, "status").contains("will be refused"));
        const QSignalSpy asked(&page, &DiagnosticsPage::authoriseRequested);
        button(page, "authorise")->click();
        QCOMPARE(asked.size(), 1);

        page.showNotice({Notice::Kind::Authorising, "asking"});
        QVERIFY(!button(page, "authorise")->isEnabled());
        page.showNotice({Notice::Kind::Dismissed, "the password dialog was dismissed"});
        QVERIFY(button(page, "authorise")->isEnabled());
        QVERIFY(labelText(page, "status").startsWith("The password dialog was dismissed."));

        // Once the capture is authorised, a re-check without privilege must not take that back.
        page.showLive(Patient().plan());
        button(page, "recheck")->click();
        QVERIFY(settles(page));
        QVERIFY(!button(page, "authorise")->isVisible());
        QCOMPARE(page.report()->find(Capability::DdrLatency)->status(), Status::Available);
    }

    void aVerificationOutlivesNewPlans() {
        DiagnosticsPage page(nullptr, examinerOf({}));
        QVERIFY(showsUp(page));
        button(page, "verify")->click();
        page.showLive(Patient().plan());
        QVERIFY(settles(page));
        QVERIFY(page.report()->verification == someVerification());
        QVERIFY(labelText(page, "verdict").contains("some disagree"));
    }

    void aFailureKeepsTheReport() {
        auto examiner = examinerOf({});
        examiner.trial = [](const TrialOptions&) -> Result<Plan> { return failure("the helper is missing"); };
        DiagnosticsPage page(nullptr, examiner);
        page.showLive(Patient().plan());
        page.recheck();
        QVERIFY(settles(page));
        QCOMPARE(labelText(page, "status"), "The check failed: the helper is missing.");
        QVERIFY(page.report());
    }

    void aRunningJobBlocksNothingAndIsDroppedWhenStale() {
        auto examiner = examinerOf({});
        examiner.verify = waitForStop;
        DiagnosticsPage page(nullptr, examiner);
        QVERIFY(showsUp(page));
        page.verify();
        QVERIFY(page.isBusy() && !button(page, "verify")->isEnabled());
        page.showRecorded(gceGuest().report());
        page.showLive(Patient().plan());
        QVERIFY(settles(page));
        QVERIFY(!page.report()->verification);
        page.verify(); // and the destructor ends this one
    }

    void aRecordingIsShownAsPlainTextAndCannotBeRechecked() {
        Report report = Patient().ordinaryUser().report();
        report.machine.model.name = "<img src=x>";
        report.notes = {{"<h1>" + std::string(390, 'W')}};
        report.machine.cpus.clear();
        DiagnosticsPage page(nullptr, examinerOf({}));
        page.showRecorded(report);
        QVERIFY(showsUp(page));
        QVERIFY(page.report() == report);
        for (const char* name : {"authorise", "recheck", "verify"})
            QVERIFY2(!button(page, name)->isVisible(), name);
        for (const auto* label : page.findChildren<QLabel*>())
            QVERIFY(label->textFormat() == Qt::PlainText || label->text().startsWith("Checked"));
        for (const auto* area : page.findChildren<QScrollArea*>())
            QVERIFY(area->widget()->width() <= area->width());

        page.showRecorded(std::nullopt);
        QCOMPARE(labelText(page, "verdict"), "This recording holds no findings.");
    }

    /// With LATSCOPE_SCREENSHOTS naming a folder, the pictures of these synthetic machines are kept there.
    void itFollowsTheTheme_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"gce", "user", "verified"})
            QTest::newRow(name) << name;
    }
    void itFollowsTheTheme() {
        QFETCH(QString, name);
        Patient patient = name == "gce" ? gceGuest() : Patient{.machine = cascadeLake(name == "user" ? 1 : 2, 14)};
        if (name == "user") {
            patient.ordinaryUser().machine.offline = {CpuId{28}, CpuId{29}};
            for (Cpu& cpu : patient.machine.cpus)
                cpu.kind = cpu.core < 6 ? CoreKind::Performance : CoreKind::Efficiency;
        }
        DiagnosticsPage page(nullptr, examinerOf(patient));
        QVERIFY(showsUp(page));
        if (name == "verified")
            page.verify();
        QVERIFY(settles(page));
        if (name == "user")
            page.findChild<QListWidget*>()->setCurrentRow(1);
        for (const auto choice : {ThemeChoice::Light, ThemeChoice::Dark}) {
            Theme::apply(choice);
            QTest::qWait(50);
            const QImage image = page.grab().toImage();
            for (const QPoint corner :
                 {QPoint(2, 2), QPoint(2, image.height() - 2), QPoint(image.width() - 20, image.height() - 2)})
                QCOMPARE(image.pixelColor(corner), Theme::current().background);
            if (const auto folder = qEnvironmentVariable("LATSCOPE_SCREENSHOTS"); !folder.isEmpty())
                QVERIFY(image.save(QStringLiteral("%1/%2-%3.png").arg(folder, name, nameOf(choice).data())));
        }
    }
};
LATSCOPE_TEST(DiagnosticsPageTest);

#include "page_test.moc"
