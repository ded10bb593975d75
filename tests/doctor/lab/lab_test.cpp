// The unmodified programs on a real kernel with emulated PMUs.

#include "tests/support/programs.h"
#include "tests/support/test.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace latscope::test;

namespace {

/// The JSON lines that a script prints. In it, `cli` runs latscope-cli as root and `user` as nobody.
QList<QJsonDocument> inLab(const QString& machine, const QString& script) {
    const QString prelude =
        "cp \"$0\"/latscope-cli \"$0\"/latscope-helper /tmp\n"
        "cli() { /tmp/latscope-cli \"$@\" --format json; }\n"
        "user() { setpriv --reuid=nobody --regid=nogroup --clear-groups /tmp/latscope-cli \"$@\" --format json; }\n";
    const auto outcome = runProgram(sharedPath("lab/lab"),
                                    {machine, "--timeout", "240", "--share", sourcePath("."), "--", "sh", "-c",
                                     prelude + script, builtProgram(".")},
                                    280);
    QList<QJsonDocument> documents;
    for (const auto& line : outcome.out.trimmed().split('\n'))
        documents << QJsonDocument::fromJson(line);
    if (outcome.status != 0)
        qWarning("%s", outcome.err.constData());
    return documents;
}

QJsonValue finding(const QJsonDocument& report, const char* capability) {
    return report["capabilities"][capability];
}

const QString printStatus = "; echo \"{\\\"status\\\": $?}\"";

} // namespace

class DoctorLabTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_UNLESS(QFile::exists(sharedPath("lab/lab")), "needs the lab"); }

    void gceWithoutAPmuAsksForNoPassword() {
        // A stand-in for pkexec records any attempt, and `script` gives the doctor a terminal to ask on.
        const auto lines = inLab("gcp-novpmu", "mkdir -m 777 /tmp/bin\n"
                                               "printf '#!/bin/sh\\ntouch /tmp/bin/asked\\n' >/tmp/bin/pkexec; chmod "
                                               "+x /tmp/bin/pkexec; PATH=/tmp/bin:$PATH\n"
                                               "user doctor\n"
                                               "user stat --count 1\n"
                                               "script -qc 'setpriv --reuid=nobody --regid=nogroup --clear-groups "
                                               "/tmp/latscope-cli doctor --elevate auto' /dev/null >/tmp/table\n"
                                               "grep -q no_vpmu /tmp/table && test ! -e /tmp/bin/asked" +
                                                   printStatus);
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines[0]["machine"]["cloud"], "gce");
        const auto core = finding(lines[0], "core_counters");
        QCOMPARE(core["available"], false);
        QCOMPARE(core["cause"], "no_vpmu");
        QVERIFY(core["remedy"].toString().contains("--performance-monitoring-unit=standard"));
        QCOMPARE(finding(lines[0], "probe")["available"], true);
        QVERIFY(lines[1]["sockets"]["0"]["probe_latency_ns"].toDouble() > 0);
        QCOMPARE(lines[2]["status"], 0);
    }

    void awsHasCoreCountersOnly() {
        const auto report = inLab("aws-core-only", "hostname private-name && cli doctor").value(0);
        QVERIFY(!report.toJson().contains("private-name"));
        QCOMPARE(report["machine"]["cloud"], "aws");
        QCOMPARE(report["machine"]["instance_type"], "c5.9xlarge");
        QCOMPARE(finding(report, "core_counters")["available"], true);
        QCOMPARE(finding(report, "l1_miss_latency")["available"], true);
        QCOMPARE(finding(report, "ddr_latency")["cause"], "no_uncore_in_vm");
    }

    void hiddenQpiLinksBlockNothing() {
        const auto report = inLab("ivt-noqpi", "cli doctor").value(0);
        for (const char* capability :
             {"core_counters", "l1_miss_latency", "llc_miss_latency", "memory_bandwidth", "pcie"})
            QVERIFY2(finding(report, capability)["available"] == true, capability);
        QCOMPARE(finding(report, "mmio")["cause"], "cpu_lacks_event");
        QVERIFY(report["verdict"].toString().startsWith("The counters work"));
        QVERIFY(report["notes"][0]["text"].toString().contains("QPI"));
    }

    void skylakeHasNoPmmAndOfflineCpusAreNoFault() {
        const auto report = inLab("skx-nosmt", "cli doctor").value(0);
        QCOMPARE(finding(report, "pmm_latency")["cause"], "no_pmm");
        QCOMPARE(finding(report, "ddr_latency")["available"], true);
        QVERIFY(!report["machine"]["offline_cpus"].toArray().isEmpty());
    }

    void aUserIsUntestedAndRootSettlesIt() {
        const auto lines = inLab("clx-2s-pmm", "user doctor --require pmm_latency" + printStatus +
                                                   "; cli doctor --verify --require pmm_latency" + printStatus);
        QCOMPARE(lines.size(), 4);
        for (const char* capability : {"core_counters", "ddr_latency", "pmm_latency"}) {
            QVERIFY2(finding(lines[0], capability)["available"].isNull(), capability);
            QCOMPARE(finding(lines[0], capability)["expected"], true);
            QCOMPARE(finding(lines[0], capability)["cause"], "permission");
            QVERIFY(finding(lines[0], capability)["remedy"].toString().contains("doctor --elevate always"));
            QCOMPARE(finding(lines[2], capability)["available"], true);
        }
        QCOMPARE(lines[1]["status"], 3);
        QCOMPARE(lines[3]["status"], 0);
        // The lab's counters ignore the workload, so they must not pass.
        QVERIFY(lines[2]["verification"]["chases"][0]["checks"][0]["counted"].isDouble());
        QVERIFY(lines[2]["verification"]["result"] != "agrees");
    }

    void aPkexecThatFailsOddlyEndsTheWait() {
        const auto report = inLab("aws-core-only", "ln -s /bin/true /tmp/pkexec; PATH=/tmp:$PATH\n"
                                                   "user doctor --elevate always")
                                .value(0);
        QCOMPARE(finding(report, "core_counters")["cause"], "permission");
    }

    void anotherPerfUserIsNamed() {
        const auto report = inLab("zen3", "perf stat -a -e instructions -o /dev/null sleep 300 >/dev/null 2>&1 &\n"
                                          "until ls -l /proc/$!/fd | grep -q perf_event; do sleep 0.2; done\n"
                                          "cli doctor")
                                .value(0);
        QCOMPARE(finding(report, "l1_miss_latency")["available"], true);
        QVERIFY2(report.toJson().contains("Also using perf events: perf"), report.toJson());
    }
};
LATSCOPE_TEST(DoctorLabTest);

#include "lab_test.moc"
