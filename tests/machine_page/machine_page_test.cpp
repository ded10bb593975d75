#include "core/bench/kept_results.h"
#include "core/bench/plateaus.h"
#include "tests/bench_support/sample_results.h"
#include "tests/support/test.h"
#include "ui/machine/card_view.h"
#include "ui/machine/machine_page.h"
#include "ui/machine/machine_pictures.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QThread>
#include <QXmlStreamReader>

using namespace latscope;
using bench::CardView;

namespace {

constexpr int patienceMs = 120'000;

/// Invented figures under this machine's name, so that the page keeps them.
Result<BenchResults> pretend(Benchmark benchmark, const BenchOptions& options) {
    options.progress(0.5);
    auto results = test::sampleBenchResults(1, 1, 1).only(benchmark);
    results.machine = *discoverMachine();
    if (results.coreToCore)
        results.coreToCore = CoreToCore{results.coreToCore->conditions};
    return results;
}

/// Does the ladder, and then runs until it is cancelled.
Result<BenchResults> pretendToHang(Benchmark benchmark, const BenchOptions& options) {
    if (benchmark == Benchmark::Ladder)
        return pretend(benchmark, options);
    options.progress(0.5);
    while (!options.stop.stop_requested())
        QThread::msleep(5);
    return Error{"it was cancelled", std::make_error_code(std::errc::operation_canceled)};
}

/// Two kinds of core, a node without CPUs, and figures that are missing.
BenchResults awkwardResults() {
    auto results = test::sampleBenchResults(2, 1, 2);
    LadderCurve slow{CoreKind::Efficiency, CpuId{2},
                     test::sampleLadder({{32 << 10, 1.1}, {2 << 20, 6.5}, {27 << 20, 30}, {1e12, 110}}, 256 << 20)};
    slow.levels = bench::findLevels(slow.points, results.machine.cpus[2]);
    results.ladder->curves[0].kind = CoreKind::Performance;
    results.ladder->curves.push_back(slow);
    results.ladder->conditions.warnings = {"The machine was <b>busy</b> & synthetic.", "So was the clock."};
    results.machine.nodes.push_back({NodeId{2}, 1ULL << 36, "CXL", false});
    results.numa->memoryNodes.push_back(NodeId{2});
    results.numa->paths.insert(results.numa->paths.begin() + 2,
                               {NodeId{0}, NodeId{2}, {{260, 255, 270}}, {{18, 17, 19}}});
    results.numa->paths.push_back({.cpuNode = NodeId{1}, .memoryNode = NodeId{2}, .reason = "the pages strayed"});
    results.coreToCore->oneWayNs[4].reset();
    return results;
}

/// Everything that the pointer can find on a card.
QStringList hitsOn(const MachinePage& page, const char* name) {
    auto* card = page.findChild<CardView*>(name);
    card->grab();
    QSet<QString> found;
    for (int y = 0; y < card->height(); y += 4)
        for (int x = 0; x < card->width(); x += 4)
            if (const auto hit = card->hitAt(QPointF(x, y)))
                found.insert(hit->title + ": " + hit->text);
    return found.values();
}

/// The text of a picture, which must be well-formed.
QString wordsIn(const Picture& picture) {
    QXmlStreamReader svg(renderSvg(picture, Theme::light()));
    QString words;
    while (!svg.atEnd())
        if (svg.readNext() == QXmlStreamReader::Characters && !svg.isWhitespace())
            words += svg.text().toString() + '|';
    return svg.hasError() ? QString() : words;
}

QString labelText(const MachinePage& page, const char* name) {
    return page.findChild<QLabel*>(name)->text();
}

} // namespace

class MachinePageTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> state_;

private slots:
    void init() {
        Theme::apply(ThemeChoice::Light);
        qputenv("XDG_STATE_HOME", state_.emplace().path().toUtf8());
    }

    void oneButtonRunsAllFourAndKeepsThem() {
        QSet<QThread*> threads;
        MachinePage page(nullptr, [&](Benchmark benchmark, const BenchOptions& options) {
            threads.insert(QThread::currentThread());
            return pretend(benchmark, options);
        });
        QVERIFY(page.localResults().empty());
        QVERIFY(!page.findChild<QPushButton*>("export")->isEnabled());
        QSignalSpy running(&page, &MachinePage::runningChanged);
        QSignalSpy results(&page, &MachinePage::resultsChanged);
        page.findChild<QPushButton*>("run")->click();
        QTRY_COMPARE_WITH_TIMEOUT(running.size(), 2, patienceMs);
        QCOMPARE(running, (QList<QVariantList>{{true}, {false}}));
        QCOMPARE(results.size(), 4);
        QVERIFY(!threads.contains(QThread::currentThread()));
        QVERIFY(page.localResults().ladder && page.localResults().loaded);
        QVERIFY(page.findChild<QPushButton*>("export")->isEnabled());
        QVERIFY(MachinePage().localResults().loaded == page.localResults().loaded);
    }

    void theRealBenchmarksRun() {
        MachinePage page(nullptr, [](Benchmark benchmark, BenchOptions options) {
            options.mostMemory = 32 << 20;
            return runBenchmark(benchmark, options);
        });
        page.run();
        QTRY_VERIFY_WITH_TIMEOUT(!page.isRunning(), patienceMs);
        QVERIFY(page.localResults().ladder && page.localResults().numa && page.localResults().coreToCore);
    }

    void cancellingKeepsWhatIsDone() {
        MachinePage page(nullptr, pretendToHang);
        auto* button = page.findChild<QPushButton*>("run");
        button->click();
        QTRY_COMPARE_WITH_TIMEOUT(page.findChild<QProgressBar*>()->value(), 150, patienceMs);
        QVERIFY(labelText(page, "status").startsWith("NUMA nodes is running"));
        QCOMPARE(button->text(), "Cancel");
        button->click();
        QTRY_VERIFY_WITH_TIMEOUT(!page.isRunning(), patienceMs);
        QVERIFY(page.localResults().ladder && !page.localResults().numa);
        QCOMPARE(labelText(page, "failures"), "");
        QCOMPARE(button->text(), "Measure again");
    }

    void closingCancels() {
        std::atomic<bool> started = false;
        std::atomic<bool> ended = false;
        {
            MachinePage page(nullptr, [&](Benchmark, const BenchOptions& options) {
                started = true;
                auto outcome = pretendToHang(Benchmark::Numa, options);
                ended = true;
                return outcome;
            });
            page.run();
            QTRY_VERIFY_WITH_TIMEOUT(started, patienceMs);
        }
        QVERIFY(ended);
        QCoreApplication::processEvents();
    }

    void aFailureCostsOnlyItsOwnBenchmark() {
        MachinePage page(nullptr, [](Benchmark benchmark, const BenchOptions& options) {
            return benchmark == Benchmark::Numa ? failure("no memory") : pretend(benchmark, options);
        });
        page.run();
        QTRY_VERIFY_WITH_TIMEOUT(!page.isRunning(), patienceMs);
        QCOMPARE(labelText(page, "failures"), "NUMA nodes failed: no memory.");
        QVERIFY(page.localResults().loaded && !page.localResults().numa);
    }

    void aRecordingsResultsAreNotThisMachines() {
        MachinePage page;
        page.showRecorded(test::sampleBenchResults(2, 1, 2));
        page.setPresentBandwidth(45);
        QCOMPARE(labelText(page, "title"), "Synthetic server, 2 sockets, 8 CPUs");
        QVERIFY(page.localResults().empty() && !loadKeptResults(*discoverMachine()));
        // Half of the peak of 90, where the sample has 92 + 24 * 0.5 / 0.58 ns.
        QVERIFY(wordsIn(page.picture()).contains("Now 45.0 GB/s, about 113 ns"));
        page.findChild<QPushButton*>("switch")->click();
        QVERIFY(page.shownResults().empty());
        page.showRecorded(std::nullopt);
        QVERIFY(labelText(page, "status").contains("holds no benchmarks"));
    }

    void thePointerFindsEveryFigure() {
        MachinePage page;
        page.showRecorded(awkwardResults());
        page.resize(1280, 720);
        page.show();
        QVERIFY(hitsOn(page, "ladder").contains("4 KiB on P-cores: 1.30 ns ±2.7%"));
        QVERIFY(hitsOn(page, "numa").contains("Node 1's CPUs to Node 2 (CXL): The pages strayed."));
        const auto pairs = hitsOn(page, "c2c").filter("CPUs ");
        QCOMPARE(pairs.size(), 8 * 7);
        QVERIFY(pairs.contains("CPUs 0 and 1: 8.00 ns ±2.5% one way\nSame core"));
        QVERIFY(pairs.contains("CPUs 3 and 1: The two threads too seldom ran at once\nSame L3"));
        QCOMPARE(hitsOn(page, "loaded").filter("Reads, ").size(), 13);
    }

    void aChartEnlarges() {
        MachinePage page;
        page.showRecorded(awkwardResults());
        page.show();
        auto* card = page.findChild<CardView*>("c2c");
        QTest::mouseDClick(card, Qt::LeftButton);
        QVERIFY(page.findChild<CardView*>("ladder")->isHidden());
        QCOMPARE(page.picture().title, "Core to core");
        QTest::keyClick(card, Qt::Key_Escape);
        QVERIFY(!page.findChild<CardView*>("ladder")->isHidden());
    }

    void exportsCarryTheFigures() {
        MachinePage page;
        page.showRecorded(awkwardResults());
        const auto saved = [&](const char* name) {
            QFile file(state_->filePath(name));
            return page.saveData(file.fileName()) && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        };
        QVERIFY(saved("a.CSV").contains("\nloaded,peak,read,,,,,,,,90,88.2,92.7,2097152,\n"));
        const auto read = benchResultsFromJson(saved("a.json").toStdString());
        VERIFY_OK(read);
        QVERIFY(read->numa == page.shownResults().numa);
        VERIFY_ERROR(page.saveData(state_->filePath("a.txt")), ".csv or .json");

        const auto pictures = benchPictures(page.shownResults());
        QCOMPARE(pictures.size(), 4U);
        for (const char* words :
             {"L1  1.30 ns", "<b>busy</b> &", "So was the clock.", "2 MiB pages", "Synthetic server"})
            QVERIFY2(wordsIn(pictures[0]).contains(words), words);
        QCOMPARE(benchPictures(page.shownResults().only(Benchmark::Numa)).size(), 1U);
    }

    /// Set LATSCOPE_SCREENSHOTS to a folder to look at these.
    void paintsInBothThemes_data() {
        QTest::addColumn<BenchResults>("results");
        QTest::newRow("empty") << BenchResults{};
        QTest::newRow("small") << test::sampleBenchResults(1, 1, 1);
        QTest::newRow("awkward") << awkwardResults();
        QTest::newRow("large") << test::sampleBenchResults(2, 4, 16);
    }
    void paintsInBothThemes() {
        QFETCH(BenchResults, results);
        MachinePage page;
        if (!results.empty())
            page.showRecorded(results);
        page.setPresentBandwidth(0.6 * results.peakGbps().value_or(0));
        page.resize(1280, 630);
        page.show();
        for (const auto choice : {ThemeChoice::Light, ThemeChoice::Dark}) {
            Theme::apply(choice);
            QCoreApplication::processEvents();
            QCOMPARE(page.size(), QSize(1280, 630));
            for (auto* card : page.findChildren<CardView*>())
                QCOMPARE(card->grab().toImage().pixelColor(6, 40), Theme::current().background);
            if (const auto folder = qEnvironmentVariable("LATSCOPE_SCREENSHOTS"); !folder.isEmpty())
                page.grab().save(
                    QString("%1/machine-%2-%3.png").arg(folder, QTest::currentDataTag(), nameOf(choice).data()));
        }
        for (const QSize size : {QSize(1, 1), QSize(200, 120), QSize(3000, 200)}) {
            Picture picture = page.picture();
            picture.size = size;
            QCOMPARE(renderImage(picture, Theme::dark(), 1).size(), size);
        }
    }
};
LATSCOPE_TEST(MachinePageTest);

#include "machine_page_test.moc"
