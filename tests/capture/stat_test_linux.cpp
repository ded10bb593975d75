#include "core/machine/machine.h"
#include "tests/capture/running_cli.h"
#include "tests/support/test.h"

#include <QTemporaryDir>

#include <csignal>

using namespace latscope;
using namespace latscope::test;

class StatTest : public QObject {
    Q_OBJECT

private slots:
    void probeGivesDramLatencyOnEachCpu() {
        const auto outcome =
            runCli({"stat", "--source", "probe", "--interval", "500ms", "--count", "4", "--format", "json"});
        QCOMPARE(outcome.status, 0);
        const auto lines = jsonLines(outcome.out);
        QCOMPARE(lines.size(), 4);
        const auto machine = discoverMachine();
        for (const Cpu& cpu : machine->cpus) {
            double fastest = 1e9;
            for (const QJsonValue& line : lines) {
                const auto values = line["cpus"][QString::number(raw(cpu.id))];
                fastest = std::min(fastest, values["probe_latency_ns"].toDouble(1e9));
                QVERIFY(values["busy"].toDouble(0) >= 0 && values["busy"].toDouble(0) <= 1);
            }
            // No cache is as slow as the lower bound, and no DRAM as the upper.
            QVERIFY2(!cpu.allowed || (fastest > 35 && fastest < 2000), outcome.out);
        }
    }

    void countersAndProbeShareEachLine() {
        SKIP_UNLESS(mayCountMachineWide(), "machine-wide counting is not permitted");
        const auto outcome = runCli(
            {"stat", "--metrics", "OS", "--source", "Both", "--interval", "0.3 s", "--count", "2", "--format", "json"});
        const auto lines = jsonLines(outcome.out);
        QCOMPARE(lines.size(), 2);
        for (const QJsonValue& line : lines) {
            QVERIFY2(line["sockets"]["0"]["probe_latency_ns"].toDouble() > 0, outcome.out);
            QVERIFY2(line["sockets"]["0"]["context_switches_per_s"].toDouble() > 0, outcome.out);
        }
    }

    void durationBetweenTicksGetsALastSample() {
        const auto lines = jsonLines(
            runCli({"stat", "--source", "probe", "--interval", "1h", "--duration", "300ms", "--format", "json"}).out);
        QCOMPARE(lines.size(), 1);
    }

    void badOptionsAreNamed_data() {
        QTest::addColumn<QString>("words");
        QTest::newRow("--interval 100") << "needs a unit";
        QTest::newRow("--interval 10us") << "1 ms";
        QTest::newRow("--count 0") << "from 1 up";
        QTest::newRow("--cpus 9999") << "no CPU 9999";
        QTest::newRow("--metrics latencies") << "not a group";
        QTest::newRow("--format xml") << "table, csv, json";
        QTest::newRow("--frobnicate") << "--frobnicate";
        QTest::newRow("--format csv -- true") << "needs -o";
        QTest::newRow("--pid 1 -- true") << "not both";
    }
    void badOptionsAreNamed() {
        QFETCH(QString, words);
        const auto outcome = runCli(QStringList("stat") + QString(QTest::currentDataTag()).split(' '));
        QCOMPARE(outcome.status, 2);
        QVERIFY2(outcome.err.contains(words.toUtf8()), outcome.err);
        QVERIFY(outcome.out.isEmpty());
    }

    void existingFileNeedsForce() {
        const QTemporaryDir folder;
        QStringList arguments{
            "stat", "--source", "probe", "--interval", "10ms", "--count", "1", "-o", folder.filePath("é x.txt")};
        QCOMPARE(runCli(arguments).status, 0);
        QVERIFY(runCli(arguments).err.contains("--force"));
        QCOMPARE(runCli(arguments << "--force").status, 0);
    }

    void fullDiskIsNamed() {
        const auto outcome = runCli({"stat", "--source", "probe", "--interval", "10ms", "-o", "/dev/full"});
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("No space left"), outcome.err);
    }

    void closedPipeEndsQuietly() {
        const auto outcome = runProgram(
            "bash", {"-c", R"(set -o pipefail; "$0" stat --source probe --interval 10ms --format csv | head -1)",
                     builtProgram("latscope-cli")});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.err, "");
    }

    void frontEndLeavesNoOrphan_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("killed") << SIGKILL;
        QTest::newRow("interrupted") << SIGINT;
        QTest::newRow("terminated") << SIGTERM;
    }
    void frontEndLeavesNoOrphan() {
        QFETCH(int, signal);
        RunningCli cli({"stat", "--source", "probe", "--interval", "100ms"});
        const auto helpers = cli.children();
        QCOMPARE(helpers.size(), 1);
        ::kill(pid_t(cli.processId()), signal);
        QVERIFY(cli.waitForFinished());
        QVERIFY(signal == SIGKILL || (cli.exitStatus() == QProcess::NormalExit && cli.exitCode() == 0));
        QTRY_VERIFY_WITH_TIMEOUT(!isRunning(helpers.front()), 30'000);
    }

    void lostHelperIsReported_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QByteArray>("words");
        QTest::newRow("killed") << SIGKILL << QByteArray("ended by signal 9");
        QTest::newRow("stopped") << SIGSTOP << QByteArray("has sent nothing");
    }
    void lostHelperIsReported() {
        QFETCH(int, signal);
        QFETCH(QByteArray, words);
        RunningCli cli({"stat", "--source", "probe", "--interval", "100ms"});
        const auto helpers = cli.children();
        QCOMPARE(helpers.size(), 1);
        ::kill(pid_t(helpers.front()), signal);
        QVERIFY(cli.waitForFinished(90'000));
        QCOMPARE(cli.exitCode(), 1);
        QVERIFY(cli.readAllStandardError().contains(words));
        QVERIFY(!isRunning(helpers.front()));
    }

    void stalledHelperShowsAsLostSamples() {
        RunningCli cli({"stat", "--source", "probe", "--interval", "10ms", "--format", "json"});
        const auto helper = pid_t(cli.children().value(0, -1));
        QVERIFY(helper > 0);
        ::kill(helper, SIGSTOP);
        QTest::qWait(500);
        ::kill(helper, SIGCONT);
        QTest::qWait(500);
        cli.terminate();
        QVERIFY(cli.waitForFinished());
        int mostLost = 0;
        double covered = 0;
        const auto lines = jsonLines(cli.readAllStandardOutput());
        for (const QJsonValue& line : lines) {
            mostLost = std::max(mostLost, line["lost_samples"].toInt());
            covered += line["interval_s"].toDouble();
        }
        QVERIFY(mostLost >= 20);
        VERIFY_NEAR(covered, lines.back()["elapsed_s"].toDouble(), 1e-3);
    }
};
LATSCOPE_TEST(StatTest);

#include "stat_test_linux.moc"
