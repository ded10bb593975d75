#include "tests/support/synthetic_machine.h"
#include "tests/ui/fixtures.h"
#include "ui/theme/topology_map.h"
#include "ui/theme/wording.h"
#include "ui/tracks/absence.h"
#include "ui/tracks/heat_rows.h"

#include <QRandomGenerator>

#include <cmath>

namespace latscope::test {
namespace {

QString labelsOf(const std::vector<Tick>& ticks) {
    QStringList labels;
    for (const Tick& tick : ticks)
        labels << tick.label;
    return labels.join('|');
}

/// As WCAG 2 defines it.
double contrastOf(const QColor& a, const QColor& b) {
    const auto luminance = [](const QColor& color) {
        const auto linear = [](double c) { return c <= 0.03928 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
        return 0.05 + 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
    };
    return std::max(luminance(a) / luminance(b), luminance(b) / luminance(a));
}

} // namespace

class GeometryTest : public WindowFixture {
    Q_OBJECT

private slots:
    void mapsTimeToPixels() {
        const TimeAxis axis{{10s, 20s}, 100, 1000};
        QCOMPARE(axis.x(12500ms), 350.0);
        QCOMPARE(axis.timeAt(350), 12500ms);
        QCOMPARE(axis.clampedX(1s), 100.0);
        QCOMPARE(axis.span(2), 20ms);
    }

    void labelsTicks() {
        QCOMPARE(labelsOf(ticksOf({0, 100}, 6)), "0|20|40|60|80|100");
        QCOMPARE(labelsOf(ticksOf({0, 0.3}, 4)), "0|0.1|0.2|0.3");
        QCOMPARE(labelsOf(ticksOf({0, 40'000}, 3)), "0|20k|40k");
        QCOMPARE(labelsOf(ticksOf({1, 1000, true}, 4)), "1|10|100|1000");
        QCOMPARE(labelsOf(timeTicks(900ms, 2100ms, 3)), "1.0 s|1.5 s|2.0 s");
        QCOMPARE(labelsOf(timeTicks(0s, 2min, 4)), "0:00|0:30|1:00|1:30|2:00");
        QCOMPARE(labelsOf(timeTicks(3599950ms, 3600050ms, 2)), "0:59:59.95|1:00:00.00|1:00:00.05");
    }

    void formatsValues() {
        QCOMPARE(formatValue(21.34, Unit::Nanoseconds), "21.3 ns");
        QCOMPARE(formatValue(0.9412, Unit::Share), "94.1%");
        QCOMPARE(formatValue(999'999, Unit::PerSecond), "1.00 M/s");
    }

    void anyRangeGetsAScaleAndTicks() {
        QRandomGenerator random(1);
        for (int i = 0; i < 2000; ++i) {
            const double high = std::pow(10, random.bounded(16.0) - 6);
            const double low = i % 2 == 0 ? 0 : high * random.bounded(0.99);
            const Scale scale = niceScale(low, high);
            QVERIFY(scale.low <= low * (1 + 1e-8) && scale.high >= high * (1 - 1e-8));
            QVERIFY(scale.high - scale.low <= 2.1 * (high - low));
            const auto ticks = ticksOf(scale, 7);
            QVERIFY(ticks.size() >= 2 && ticks.size() <= 7);
            for (const Tick& tick : ticks)
                QVERIFY(std::abs(scale.share(tick.value) - 0.5) <= 0.5 + 1e-6);
        }
    }

    void themesHaveContrast() {
        for (const Theme& theme : {Theme::light(), Theme::dark()}) {
            for (const QColor& ink :
                 {theme.text, theme.secondaryText, theme.accent, theme.good, theme.warning, theme.danger})
                for (const QColor& paper : {theme.background, theme.surface})
                    QVERIFY2(contrastOf(ink, paper) >= 4.5, qPrintable(ink.name()));
            for (std::size_t line = 0; line < 6; ++line)
                QVERIFY2(contrastOf(theme.series(line), theme.background) >= 3, qPrintable(theme.series(line).name()));
        }
    }

    void everyBlankHasItsOwnLook() {
        for (const Theme& theme : {Theme::light(), Theme::dark()})
            for (std::size_t a = 0; a < blankCount; ++a) {
                const QImage pattern = patternOf(Blank(a), theme);
                for (std::size_t b = 0; b < a; ++b)
                    QVERIFY(pattern != patternOf(Blank(b), theme));
                for (const ColorMap map : allOf<ColorMap>())
                    QCOMPARE(std::ranges::count(colorsOf(map), pattern.pixel(1, 2)), 0);
            }
    }

    void theMapHoldsEveryCpuApart() {
        QRandomGenerator random(2);
        for (int i = 0; i < 30; ++i) {
            const Machine machine =
                cascadeLake(1U << random.bounded(3), 1 + random.bounded(128), 1 + random.bounded(2));
            const QRectF area(5, 7, random.bounded(280, 900), random.bounded(260, 500));
            const TopologyMap map(machine, area, Theme::light());
            for (const Cpu& cpu : machine.cpus) {
                QVERIFY(area.contains(map.boxOf(cpu.id)));
                QCOMPARE(map.cpuAt(map.boxOf(cpu.id).center()), cpu.id);
            }
        }
    }

    void everyRowIsInOneVisibleBand() {
        auto session = Session::open(pathFromQt(writeRecording({.cpus = 1024, .length = 300ms})));
        VERIFY_OK(session);
        const HeatRows rows((*session)->history(), Metric::L1MissLatency, Scope::Cpu);
        for (const double ratio : {1.0, 1.25, 2.0})
            for (int height = 40; height < 2500; height += 37) {
                HeatRows::Band above;
                for (const HeatRows::Band& band : rows.bands(height, ratio)) {
                    QVERIFY(band.first == above.end && band.end > band.first);
                    QVERIFY(band.top >= above.bottom && band.bottom > band.top);
                    above = band;
                }
                QCOMPARE(above.end, 1024U);
                QCOMPARE(above.bottom, std::lround(height * ratio));
            }
    }

    void keptColumnsEqualFreshOnes() {
        auto session = Session::open(pathFromQt(writeRecording({.cpus = 4, .length = 5min})));
        VERIFY_OK(session);
        History& history = (*session)->history();
        const auto rows = history.rows(Metric::L1MissLatency, Scope::Cpu);
        const HeatStyle style;
        Columns kept(rows, 2);
        QRandomGenerator random(3);
        Duration from{};
        Duration length = 1min;
        for (int step = 0; step < 200; ++step) {
            if (step % 10 == 0)
                length = 1ms * random.bounded(500, 250'000);
            from = std::clamp<Duration>(from + length * random.bounded(-60, 60) / 100, {}, 5min - length / 2);
            const PaintFrame frame{
                history, Theme::current(), style, {{from, from + length}, 0, 800}, history.contents().extent.to};
            Columns fresh(rows, 2);
            VERIFY_OK(kept.load(frame));
            VERIFY_OK(fresh.load(frame));
            QCOMPARE(kept.size(), fresh.size());
            for (std::size_t column = 0; column < kept.size(); ++column)
                for (std::size_t row = 0; row < rows.size(); ++row) {
                    QCOMPARE(kept[column][row].hasValue(), fresh[column][row].hasValue());
                    QCOMPARE(kept[column][row].maximum, fresh[column][row].maximum);
                }
        }
    }
};

LATSCOPE_TEST(GeometryTest);

} // namespace latscope::test

#include "geometry_test.moc"
