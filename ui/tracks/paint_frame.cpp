#include "ui/tracks/paint_frame.h"

#include "core/bench/results.h"
#include "ui/theme/wording.h"

#include <QObject>

#include <cmath>

namespace latscope {

TimeAxis TimeAxis::across(const QRectF& area, TimeRange range, const Theme& theme) {
    const double gutter = std::round(4.4 * theme.line());
    return {range, area.left() + gutter, std::max(1.0, area.width() - 2 * gutter)};
}

double TimeAxis::x(Duration time) const {
    return left + width * double((time - range.from).count()) / double(range.length().count());
}

Duration TimeAxis::span(double pixels) const {
    return Duration(std::llround(pixels * double(range.length().count()) / width));
}

std::vector<Tick> TimeAxis::ticks(const Theme& theme) const {
    return timeTicks(range.from, range.to, int(width / (4.6 * theme.line())));
}

std::vector<Tick> yardsticksOf(const BenchResults& results) {
    std::vector<Tick> marks;
    for (const LadderLevel& level : results.levels())
        if (level.name != "L1")
            marks.push_back({level.latencyNs.value, toQt(level.name)});
    return marks;
}

ColorBar colorBarOf(Metric metric, const Scale& scale, const HeatStyle& style) {
    // The yardsticks are times from load to use, and say nothing about a queue or a stall.
    const bool comparable =
        metric == Metric::ProbeLatency || metric == Metric::L1MissLatency || metric == Metric::L3MissLoadLatency;
    const QString unit = toQt(symbolOf(infoOf(metric).unit));
    return {style.map, scale, scale.logarithmic ? QObject::tr("%1 (log)").arg(unit) : unit,
            comparable ? style.yardsticks : std::vector<Tick>()};
}

const Segment* segmentAt(const Contents& contents, Duration time) {
    const auto found = std::partition_point(contents.segments.begin(), contents.segments.end(),
                                            [time](const Segment& segment) { return segment.time.to < time; });
    return found != contents.segments.end() && found->time.from <= time ? &*found : nullptr;
}

Duration intervalAt(const Contents& contents, Duration time) {
    const Segment* segment = segmentAt(contents, time);
    const Plan* plan = segment ? segment->plan.get() : contents.plan();
    return plan ? plan->request.interval : Request().interval;
}

} // namespace latscope
