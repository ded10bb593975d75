#include "core/bench/kept_results.h"
#include "core/bench/text_formats.h"
#include "tests/bench_support/sample_results.h"
#include "tests/support/test.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <random>

using namespace latscope;

namespace {

Result<BenchResults> readEdited(const std::string& from, const std::string& to) {
    auto text = benchResultsToJson(test::sampleBenchResults(2, 1, 1));
    return benchResultsFromJson(text.replace(text.find(from), from.size(), to));
}

} // namespace

class BenchResultsTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> state_;

private slots:
    void init() { qputenv("XDG_STATE_HOME", state_.emplace().path().toUtf8()); }

    void jsonReadsBack() {
        auto results = test::sampleBenchResults(2, 4, 16);
        results.ladder->curves.push_back({CoreKind::Efficiency, CpuId{9}, {{4096, {2, 1, 3}}}});
        results.ladder->curves[0].levels = {{"L1", 4096, 32768, {1.25, 1, 1.5}, 49152}};
        results.numa->paths[1] = {.memoryNode = NodeId{1}, .reason = "no room"};
        results.coreToCore->oneWayNs[7].reset();
        results.loaded->conditions.warnings = {"It was busy."};
        const auto read = benchResultsFromJson(benchResultsToJson(results));
        VERIFY_OK(read);
        QVERIFY(*read == results);
        QVERIFY(!read->peakGbps());
        QCOMPARE(test::sampleBenchResults(2, 1, 1).peakGbps(), 90);
        QCOMPARE(read->levels().front().name, "L1");
    }

    void badResultsAreRefused() {
        VERIFY_ERROR(benchResultsFromJson("[]"), "malformed");
        VERIFY_ERROR(benchResultsFromJson(std::string(maxBenchResultsBytes + 1, ' ')), "limit of 32 MiB");
        VERIFY_ERROR(readEdited("\"latency_ns\":1.3,", "\"latency_ns\":-1,"), "out of range");
        VERIFY_ERROR(readEdited("\"peak_gbps\":90.0", "\"peak_gbps\":1e300"), "out of range");
        VERIFY_ERROR(readEdited("\"bytes\":4096", "\"bytes\":9999"), "do not rise");
        VERIFY_ERROR(readEdited("\"cpus\":[0,1,2,3]", "\"cpus\":[0,1,2,77]"), "that its machine lacks");
        VERIFY_ERROR(readEdited("\"cpus\":[0,1,2,3]", "\"cpus\":[0,1,2,2]"), "repeats a CPU");
        VERIFY_ERROR(readEdited("\"cpu_nodes\":[0,1]", "\"cpu_nodes\":[0]"), "do not fill");
        VERIFY_ERROR(readEdited("\"cpu_nodes\":[0,1]", "\"cpu_nodes\":[1,0]"), "out of order");
        VERIFY_ERROR(readEdited("Synthetic data", std::string(2000, 'x')), "too long");
    }

    void whateverIsAcceptedCanBePrinted() {
        const auto text = QString::fromStdString(benchResultsToJson(test::sampleBenchResults(2, 1, 1)));
        QList<QRegularExpressionMatch> values;
        for (const auto& match :
             QRegularExpression("(?<=[:\\[,])([\\d.]+|null|\"[^\"]*\"(?!:)|\\[[^\\[\\]]*\\])").globalMatch(text))
            values << match;
        const QStringList others{"0",          "-1",   "1",  "1e9", "1e-6",          "1e99",
                                 "4294967296", "null", "[]", "{}",  "\"\\u001b[2J\""};
        std::mt19937 random(5);
        int accepted = 0;
        for (int trial = 0; trial < 300; ++trial) {
            const auto& value = values[qsizetype(random() % values.size())];
            const auto edited = QString(text).replace(value.capturedStart(), value.capturedLength(),
                                                      others[qsizetype(random() % others.size())]);
            const auto read = benchResultsFromJson(edited.toStdString());
            if (!read)
                continue;
            ++accepted;
            std::string printed = benchResultsToCsv(*read);
            for (const auto benchmark : allOf<Benchmark>())
                printed += benchmarkToTable(*read, benchmark);
            QVERIFY(!QString::fromStdString(printed).contains(QRegularExpression("\033|\\bnan\\b|\\binf\\b")));
            VERIFY_OK(benchResultsFromJson(benchResultsToJson(*read)));
        }
        QVERIFY(accepted > 10 && accepted < 290);
    }

    void csvKeepsTextAsText() {
        auto results = test::sampleBenchResults(2, 1, 1).only(Benchmark::Numa);
        results.numa->paths[1] = {.memoryNode = NodeId{1}, .reason = "=SUM(\"a\",1)"};
        const auto lines = QString::fromStdString(benchResultsToCsv(results)).split('\n');
        QCOMPARE(lines.size(), 6);
        QCOMPARE(lines[1], "numa,path,verified,0,0,,,92,90.16,94.76,46,45.08,47.38,2097152,");
        QCOMPARE(lines[2], "numa,path,unverified,0,1,,,,,,,,,2097152,\"'=SUM(\"\"a\"\",1)\"");
        QCOMPARE(lines[1].count(','), lines[0].count(','));
    }

    void aLargeMatrixIsSummedUp() {
        const auto table =
            QString::fromStdString(benchmarkToTable(test::sampleBenchResults(2, 4, 16), Benchmark::CoreToCore));
        // 128 cores; 16 groups of 16 CPUs; 128 CPUs on each socket.
        for (const char* row : {"Same core +128 ", "Same L3 +1792 ", "Same socket +14336 ", "Across sockets +16384 "})
            QVERIFY2(table.contains(QRegularExpression(row)), qPrintable(table));
    }

    void keptResultsAddUp() {
        const auto all = test::sampleBenchResults(2, 1, 1);
        QVERIFY(!loadKeptResults(all.machine));
        VERIFY_OK(keepResults(all.only(Benchmark::Numa)));
        VERIFY_OK(keepResults(all.only(Benchmark::Loaded)));
        const auto kept = loadKeptResults(all.machine);
        QVERIFY(kept && kept->numa == all.numa && kept->loaded == all.loaded && !kept->ladder);
        QCOMPARE(QDir(state_->filePath("latscope")).entryList(QDir::Files).size(), 1);
    }

    void keptResultsBelongToTheirHardware() {
        const auto results = test::sampleBenchResults(2, 1, 1);
        VERIFY_OK(keepResults(results));
        const auto isShownAfter = [&](const std::function<void(Machine&)>& change) {
            Machine machine = results.machine;
            change(machine);
            return loadKeptResults(machine).has_value();
        };
        QVERIFY(isShownAfter([](Machine& machine) { machine.kernel = "7.0"; }));
        QVERIFY(isShownAfter([](Machine& machine) { machine.cpus[1].allowed = false; }));
        QVERIFY(isShownAfter([](Machine& machine) { machine.nodes[0].bytes -= 40 << 20; }));
        QVERIFY(!isShownAfter([](Machine& machine) { machine.model.stepping++; }));
        QVERIFY(!isShownAfter([](Machine& machine) { machine.cpus.pop_back(); }));
        QVERIFY(!isShownAfter([](Machine& machine) { machine.nodes[0].bytes /= 2; }));

        const auto other = test::sampleBenchResults(1, 1, 1).only(Benchmark::Numa);
        QVERIFY(!keepResults(other)->loaded);
    }

    void aDamagedFileIsReplaced() {
        const auto results = test::sampleBenchResults(1, 1, 1);
        VERIFY_OK(keepResults(results));
        QVERIFY(QFile::resize(QDir(state_->filePath("latscope")).entryInfoList(QDir::Files).front().filePath(), 100));
        QVERIFY(!loadKeptResults(results.machine));
        VERIFY_OK(keepResults(results));
        QVERIFY(loadKeptResults(results.machine));
    }
};
LATSCOPE_TEST(BenchResultsTest);

#include "results_test.moc"
