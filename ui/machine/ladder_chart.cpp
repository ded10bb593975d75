#include "core/bench/wording.h"
#include "ui/machine/charts.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <bit>
#include <cmath>

namespace latscope::bench {
namespace {

/// Powers of two, evenly spaced, at most `most` of them.
std::vector<Tick> sizeTicks(const Scale& scale, double most) {
    const double factor = std::exp2(std::ceil(std::log2(scale.high / scale.low) / std::max(most - 1, 1.0)));
    std::vector<Tick> ticks;
    for (auto bytes = std::bit_ceil(std::uint64_t(scale.low)); double(bytes) <= scale.high;
         bytes *= std::uint64_t(std::min(factor, 4096.0)))
        ticks.push_back({double(bytes), toQt(formatSize(bytes))});
    return ticks;
}

Plot ladderPlot(const Canvas& canvas, const Ladder& ladder) {
    Scale sizes{HUGE_VAL, 0, true};
    Scale latencies{HUGE_VAL, 0, true};
    for (const LadderCurve& curve : ladder.curves)
        for (const LadderPoint& point : curve.points) {
            sizes.low = std::min(sizes.low, double(point.bytes));
            sizes.high = std::max({sizes.high, double(point.bytes), 2 * sizes.low});
            // The margins make room for the plateaus' names.
            latencies.low = std::min(latencies.low, point.latencyNs.value / (ladder.curves.size() > 1 ? 2.6 : 1.6));
            latencies.high = std::max(latencies.high, point.latencyNs.value * 2.2);
        }
    return {canvas, sizes, latencies, sizeTicks(sizes, canvas.area.width() / (3.4 * canvas.theme.line())), {}};
}

void paintReportedSizes(const Canvas& canvas, const Plot& plot, const LadderCurve& curve) {
    const Cpu* cpu = canvas.machine.find(curve.cpu);
    if (cpu == nullptr)
        return;
    const Theme& theme = canvas.theme;
    int depth = 0;
    for (const auto bytes : {cpu->l1Bytes, cpu->l2Bytes, cpu->l3Bytes}) {
        const QString name = QString("L%1 size %2").arg(++depth).arg(toQt(formatSize(bytes)));
        if (double(bytes) < plot.across.low || double(bytes) > plot.across.high)
            continue;
        paintUpright(canvas, plot, double(bytes), theme.tint(theme.secondaryText, 0.7));
        // The curve is low by the first caches, and high by the last.
        const double y = depth < 3 ? plot.box.top() + 0.4 * theme.line() : plot.box.bottom() - 0.6 * theme.line();
        paintTag(canvas, plot, {plot.across.x(double(bytes), plot.box), y}, name, theme.caption, theme.secondaryText);
    }
}

void paintLevelNames(const Canvas& canvas, const Plot& plot, const LadderCurve& curve, const QColor& color,
                     bool below) {
    for (const LadderLevel& level : curve.levels) {
        const auto from = double(level.fromBytes);
        const auto to = double(level.bytes);
        // Nearer the start, as the curve climbs towards the end.
        const QPointF on = plot.at(from * std::pow(to / from, below ? 0.55 : 0.38), level.latencyNs.value);
        paintTag(canvas, plot, on + QPointF(0, (below ? 0.85 : -0.85) * canvas.theme.line()),
                 toQt(level.name) + "  " + figureText(level.latencyNs.value, "ns"), canvas.theme.strong, color);
    }
}

} // namespace

HitTest paintChart(const Canvas& canvas, const Ladder& ladder) {
    const Plot plot = ladderPlot(canvas, ladder);
    paintReportedSizes(canvas, plot, ladder.curves.front());
    const bool several = ladder.curves.size() > 1;
    QStringList names;
    for (const LadderCurve& curve : ladder.curves) {
        const QColor color = several ? canvas.theme.series(std::size_t(names.size())) : canvas.theme.text;
        paintLevelNames(canvas, plot, curve, color, several && names.empty());
        names << toQt(titleOf(curve));
    }
    std::vector<Hit> hits;
    for (std::size_t series = 0; series < ladder.curves.size(); ++series) {
        std::vector<CurvePoint> points;
        for (const LadderPoint& point : ladder.curves[series].points)
            points.push_back({double(point.bytes), point.latencyNs,
                              toQt(formatSize(point.bytes)) + " on " + names[qsizetype(series)]});
        paintCurve(canvas, plot, points, series, hits);
    }
    paintSeriesLegend(canvas, names);
    return nearestOf(std::move(hits));
}

} // namespace latscope::bench
