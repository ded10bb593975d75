#include "tests/ui/fixtures.h"
#include "ui/details/statistics_table.h"
#include "ui/theme/wording.h"
#include "ui/timeline/headline_widget.h"
#include "ui/timeline/overview_widget.h"
#include "ui/tracks/absence.h"

#include <QHeaderView>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>

namespace latscope::test {
namespace {

constexpr Spike plantedSpike{CpuId(5), 41'250ms, 900};
const QString socketLatencyTrack = "socket.l1_miss_latency_ns";

/// The share of the way down a heat map at which a CPU's row lies, give or take the gap between sockets.
double rowShare(std::uint32_t cpu, std::uint32_t cpus) {
    return (cpu + 0.5) / cpus;
}

bool holdsColor(const QImage& image, const QRect& area, QRgb color) {
    const QRect inside = area & image.rect();
    for (int y = inside.top(); y <= inside.bottom(); ++y)
        for (int x = inside.left(); x <= inside.right(); ++x)
            if (image.pixel(x, y) == color)
                return true;
    return false;
}

QRect around(const QPoint& point, int across, int down) {
    return {point - QPoint(across, down), point + QPoint(across, down)};
}

} // namespace

class ExploringTest : public WindowFixture {
    Q_OBJECT

private slots:
    void theWheelZoomsAboutThePointer() {
        MainWindow& window = showSynthetic({});
        TrackWidget& heat = trackOf(window);
        const TimeRange all = viewOf(window).range();
        const QPoint pointer = pointAt(heat, 15s);
        turnWheel(heat, pointer, 3, Qt::ControlModifier);
        VERIFY_NEAR(toSeconds(viewOf(window).range().length()), 60 * 0.8 * 0.8 * 0.8, 0.01);
        QVERIFY(std::abs(pointAt(heat, 15s).x() - pointer.x()) <= 1);

        pressKey(window, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(viewOf(window).range(), all);

        turnWheel(heat, pointer, -1, {});
        QCOMPARE(viewOf(window).range(), all);
        QVERIFY(window.livePage().timeline().findChild<QScrollArea*>()->verticalScrollBar()->value() > 0);
    }

    void keysZoomAndPan() {
        MainWindow& window = showSynthetic({});
        const TimeView& view = viewOf(window);
        pressKey(window, Qt::Key_W);
        VERIFY_NEAR(toSeconds(view.range().from), 10, 0.01);
        VERIFY_NEAR(toSeconds(view.range().to), 50, 0.01);
        pressKey(window, Qt::Key_D);
        VERIFY_NEAR(toSeconds(view.range().from), 15, 0.01);
        for (int i = 0; i < 9; ++i)
            pressKey(window, Qt::Key_A);
        QCOMPARE(view.range().from, 0s);
        pressKey(window, Qt::Key_End);
        QCOMPARE(view.range().to, view.extent().to);
        for (int i = 0; i < 30; ++i)
            pressKey(window, Qt::Key_W);
        VERIFY_NEAR(toSeconds(view.range().length()), 0.4, 0.001);
        pressKey(window, Qt::Key_Home);
        QCOMPARE(view.range(), view.extent());
    }

    void draggingPans() {
        MainWindow& window = showSynthetic({});
        TrackWidget& heat = trackOf(window);
        viewOf(window).show({20s, 30s});
        dragMouse(heat, pointAt(heat, 28s), pointAt(heat, 22s), Qt::ShiftModifier);
        VERIFY_NEAR(toSeconds(viewOf(window).range().from), 26, 0.002);
        QCOMPARE(viewOf(window).range().length(), 10s);
        QVERIFY(!viewOf(window).selection());

        // The overview shows all 60 s between the same edges.
        auto& overview = *window.findChild<OverviewWidget*>();
        const TimeAxis whole = TimeAxis::across(overview.rect(), {0s, 60s}, Theme::current());
        dragMouse(overview, {int(whole.x(30s)), 20}, {int(whole.x(45s)), 20});
        VERIFY_NEAR(toSeconds(viewOf(window).range().from), 41, 0.01);
    }

    void aSelectionIsDescribed() {
        MainWindow& window = showSynthetic({.spike = plantedSpike});
        TrackWidget& heat = trackOf(window);
        const TimeView& view = viewOf(window);
        dragMouse(heat, pointAt(heat, 45s), pointAt(heat, 30s));
        dragMouse(heat, pointAt(heat, 30s), pointAt(heat, 40s)); // its left edge
        VERIFY_NEAR(toSeconds(view.selection().value().from), 40, 0.005);
        VERIFY_NEAR(toSeconds(view.selection().value().to), 45, 0.005);

        // The ratio of sums, from the raw counts and not through the window's pyramid.
        double sum = 0;
        double weight = 0;
        std::vector<Series> series;
        const auto add = [&](const Interval& interval) -> Result<void> {
            for (std::size_t i = 0; i < series.size(); ++i)
                if (series[i].scope == Scope::Cpu && series[i].metric == Metric::L1MissLatency) {
                    sum += interval.readings[i].sum;
                    weight += interval.readings[i].weight;
                }
            return {};
        };
        const auto start = [&](const Segment&, const std::vector<Series>& all) -> Result<void> {
            series = all;
            return {};
        };
        VERIFY_OK(window.session().history().recording().replay(*view.selection(), {start, add}));
        const HeadlineFigure first = window.findChild<HeadlineWidget*>()->figures().at(0);
        QCOMPARE(first.title, "L1 miss latency");
        VERIFY_NEAR(first.number.toDouble(), sum / weight, 0.006);

        const DetailsPanel& details = window.livePage().details();
        EVENTUALLY(details.study() && details.study()->range == view.selection());
        QCOMPARE(details.study()->clouds.size(), 2U);
        QVERIFY(details.study()->histogram.edges.back() >= 899);
        auto& table = *details.findChild<StatisticsTable*>();
        QHeaderView& header = *table.horizontalHeader();
        for (int click = 0; click < 2; ++click)
            clickAt(header, {header.sectionViewportPosition(5) + 15, 8});
        QCOMPARE(table.model()->index(0, 0).data().toString(), "CPU 5");
        QCOMPARE(table.model()->index(0, 5).data().toString(), "900");

        pressKey(window, Qt::Key_F);
        QCOMPARE(view.range(), view.selection());
        pressKey(window, Qt::Key_Escape);
        QVERIFY(!view.selection());
    }

    void hoverReadsOneSample() {
        MainWindow& window = showSynthetic({.spike = plantedSpike});
        TrackWidget& heat = trackOf(window);
        TimeView& view = viewOf(window);
        view.show({40s, 43s});
        const auto& bubble = *window.findChild<QLabel*>("read-out");
        moveMouse(heat, pointAt(heat, plantedSpike.time, rowShare(5, 16)));
        QVERIFY2(bubble.isVisible() && bubble.text().startsWith("CPU 5:  900 ns"), qPrintable(bubble.text()));
        VERIFY_NEAR(toSeconds(view.cursor().value().from), 41.2, 0.0005);

        // One line through every track.
        TrackWidget& lines = trackOf(window, socketLatencyTrack);
        QVERIFY(holdsColor(lines.grab().toImage(), around(pointAt(lines, 41'250ms, 0.9), 3, 0),
                           Theme::current().text.rgb()));

        clickAt(lines, pointAt(lines, 41'150ms));
        moveMouse(window, {5, 5});
        QVERIFY(!bubble.isVisible());
        pressKey(window, Qt::Key_Period);
        QVERIFY(view.pinned().value().holds(plantedSpike.time, plantedSpike.time));
        pressKey(window, Qt::Key_BracketLeft);
        pressKey(window, Qt::Key_BracketRight);
        QCOMPARE(view.selection(), view.pinned());
    }

    void aSpikeSurvivesEveryZoom_data() {
        QTest::addColumn<std::uint32_t>("cpus");
        QTest::addColumn<int>("seconds");
        QTest::newRow("samples share a pixel") << 16U << 1200;
        QTest::newRow("CPUs share a pixel") << 1024U << 45;
    }

    void aSpikeSurvivesEveryZoom() {
        QFETCH(std::uint32_t, cpus);
        QFETCH(int, seconds);
        MainWindow& window = showSynthetic({.cpus = cpus,
                                            .length = 1s * seconds,
                                            .groups = {MetricGroup::Latency},
                                            .gaps = false,
                                            .spike = plantedSpike});
        window.livePage().timeline().toggleCpu(plantedSpike.cpu);
        TrackWidget& heat = trackOf(window);
        TrackWidget& own = trackOf(window, "cpu-5");
        // On these scales, nothing but the spike comes near the top.
        heat.track().lockScale(Scale{0, 850});
        own.track().lockScale(Scale{0, 1000});
        const QRgb hottest = colorsOf(ColorMap::Viridis).back();
        int zooms = 0;
        for (Duration length; length != viewOf(window).range().length(); ++zooms) {
            length = viewOf(window).range().length();
            const QImage map = heat.grab().toImage();
            const QPoint spot = pointAt(heat, plantedSpike.time, rowShare(5, cpus));
            QVERIFY2(holdsColor(map, around(spot, 6, 3), hottest), qPrintable(QString::number(zooms)));
            QVERIFY(!holdsColor(map, QRect(0, spot.y() + 15, map.width(), map.height()), hottest));

            // The line or its band is bluer than any grid line, at nine tenths of the scale.
            const QImage plot = own.grab().toImage();
            const QRect peak = around(pointAt(own, plantedSpike.time, 0.11), 12, 2);
            int bluest = 0;
            for (int y = peak.top(); y <= peak.bottom(); ++y)
                for (int x = peak.left(); x <= peak.right(); ++x)
                    bluest = std::max(bluest, qBlue(plot.pixel(x, y)) - qRed(plot.pixel(x, y)));
            QVERIFY2(bluest > 35, qPrintable(QString::number(zooms)));
            viewOf(window).zoom(0.6, plantedSpike.time);
        }
        QVERIFY(zooms >= 10);
    }

    void anOutlierDoesNotSetTheScale() {
        MainWindow& window = showSynthetic({.spike = Spike{CpuId(5), 20s, 50'000}});
        QVERIFY(trackOf(window).currentScale().value().high <= 200);
        QVERIFY(trackOf(window, socketLatencyTrack).currentScale().value().high <= 200);

        trackOf(window).setFocus();
        pressKey(window, Qt::Key_L);
        const Scale locked = trackOf(window).track().scale();
        viewOf(window).show({19900ms, 20300ms});
        QCOMPARE(trackOf(window).currentScale(), locked);
    }

    void blanksLookLikeNoValue() {
        // The generator takes the last CPU offline from 70% to 78%, and loses samples at 37%.
        MainWindow& window = showSynthetic({});
        TrackWidget& heat = trackOf(window);
        const QImage map = heat.grab().toImage();
        const auto shows = [&](const QPoint& point, Blank blank) {
            const QImage pattern = patternOf(blank, Theme::current());
            return holdsColor(map, around(point, 4, 2), pattern.pixel(0, 0)) &&
                   holdsColor(map, around(point, 4, 2), pattern.pixel(1, 2));
        };
        QVERIFY(shows(pointAt(heat, 44s, rowShare(15, 16)), Blank::Offline));
        QVERIFY(shows(pointAt(heat, 34s, rowShare(14, 16)), Blank::NotCounted));
        QVERIFY(shows(pointAt(heat, 22400ms, 0) - QPoint(0, 3), Blank::Lost));
        moveMouse(heat, pointAt(heat, 44s, rowShare(15, 16)));
        QVERIFY(window.findChild<QLabel*>("read-out")->text().contains("offline"));
        QVERIFY(window.findChild<ElidedLabel*>("samples")->text().endsWith("samples lost: 5"));
    }

    void clickingACpuOpensItsTimeline() {
        MainWindow& window = showSynthetic({});
        clickAt(trackOf(window), pointAt(trackOf(window), 5s, rowShare(3, 16)));
        QCOMPARE(trackOf(window, "cpu-3").accessibleName(), "L1 miss latency, CPU 3");
        clickAt(trackOf(window), pointAt(trackOf(window), 5s, rowShare(3, 16)));
        QVERIFY(!window.findChild<TrackWidget*>("cpu-3"));
    }

    void theLegendHidesALine() {
        MainWindow& window = showSynthetic({});
        TrackWidget& lines = trackOf(window, socketLatencyTrack);
        const QRect plot = lines.boxes().plot.toRect();
        const QRgb second = Theme::current().series(1).rgb();
        QVERIFY(holdsColor(lines.grab().toImage(), plot, second));
        clickAt(lines, {lines.width() - 40, 15});
        QVERIFY(!holdsColor(lines.grab().toImage(), plot, second));
    }

    void everyMeasuredMetricHasATrack() {
        Synthetic everything{.length = 1s, .groups = {}, .perChannel = true};
        for (const MetricGroup group : allOf<MetricGroup>())
            if (group != MetricGroup::Probe)
                everything.groups.insert(group);
        MainWindow& window = showSynthetic(everything);
        std::set<Metric> drawn{Metric::DdrTotalBandwidth}; // read and write are drawn instead
        std::set<QString> ids;
        for (const TrackSpec& spec : listTracks(window.session().history(), {})) {
            drawn.insert(spec.metrics.begin(), spec.metrics.end());
            QVERIFY2(ids.insert(spec.id).second, qPrintable(spec.id));
        }
        for (const Metric metric : window.session().contents().metrics())
            QVERIFY2(drawn.contains(metric), nameOf(metric).data());
        for (const Metric metric : cpuMetrics(window.session().history())) {
            window.livePage().timeline().setHeatMetric(metric);
            QVERIFY2(trackOf(window).currentScale(), nameOf(metric).data());
            QVERIFY(!window.grab().isNull());
        }
    }

    void oneLineSaysWhatIsMissing() {
        Plan plan;
        plan.absences = {{Metric::DdrReadLatency, {Cause::Permission}},
                         {Metric::PmmReadLatency, {Cause::NoPmm}},
                         {Metric::PageFaults, {Cause::NotRequested}},
                         {Metric::MmioReads, {Cause::NoUncoreInVm}}};
        const Coverage coverage = coverageOf(plan);
        QVERIFY2(coverage.missing.startsWith("Not measured: DDR queue time (the counters need permission)."),
                 qPrintable(coverage.missing));
        QVERIFY(!coverage.missing.contains("PMM") && !coverage.missing.contains("MMIO"));
        QVERIFY(coverage.needsPermission);
        QCOMPARE(coverage.switchedOff, std::vector{MetricGroup::Os});
    }

    void theLayoutIsRemembered() {
        MainWindow& first = showSynthetic({.length = 2s});
        pressKey(first, Qt::Key_F9);
        first.livePage().timeline().setHeatStyle({ColorMap::Cividis});
        QVERIFY(first.close());
        const MainWindow& second = showWindow(Session::open(pathFromQt(scratch("test.latscope"))));
        QVERIFY(!second.livePage().details().isVisible());
        QCOMPARE(second.livePage().timeline().heatStyle().map, ColorMap::Cividis);
    }
};

LATSCOPE_TEST(ExploringTest);

} // namespace latscope::test

#include "exploring_test.moc"
