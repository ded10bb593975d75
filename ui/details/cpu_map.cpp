#include "ui/details/cpu_map.h"

#include "ui/theme/wording.h"
#include "ui/tracks/absence.h"
#include "ui/tracks/heat_rows.h"
#include "ui/tracks/track.h"

namespace latscope {

CpuMap::CpuMap(History& history, Metric metric)
    : metric_(metric), machine_(wholeMachine(history.contents())), rows_(history.rows(metric, Scope::Cpu)),
      cells_(rows_.size()) {}

Result<void> CpuMap::read(History& history, TimeRange range) {
    auto cells = readCells(history, rows_, range);
    LATSCOPE_TRY(cells);
    cells_ = *std::move(cells);
    time_ = middleOf(range);
    // Blanks are explained by the plan of that time, so it must not fall between plans.
    for (const Segment& segment : history.contents().segments)
        if (!segmentAt(history.contents(), time_) && range.overlaps(segment.time))
            time_ = middleOf(segment.time);
    return {};
}

Cell CpuMap::cellOf(CpuId cpu) const {
    const auto found = std::ranges::lower_bound(rows_, seriesOf(cpu));
    return found != rows_.end() && found->id == raw(cpu) ? cells_[std::size_t(found - rows_.begin())] : Cell();
}

Scale CpuMap::ownScale() const {
    float highest = 0;
    for (const Cell& cell : cells_)
        if (cell.hasValue())
            highest = std::max(highest, cell.mean);
    return niceScale(0, displayValue(highest, infoOf(metric_).unit));
}

void CpuMap::paint(QPainter& painter, const TopologyMap& layout, const Scale& scale, ColorMap colors,
                   const Contents& contents, const Theme& theme) const {
    const Unit unit = infoOf(metric_).unit;
    std::map<Blank, QBrush> patterns;
    layout.paint(painter, theme, [&](CpuId cpu) -> TopologyMap::Tile {
        const Cell cell = cellOf(cpu);
        if (cell.hasValue())
            return {QColor(colorAt(colorsOf(colors), scale.share(displayValue(cell.mean, unit)))),
                    formatNumber(cell.mean, unit)};
        const Blank blank = blankOf(cell, seriesOf(cpu), contents, time_);
        if (blank == Blank::Idle)
            return {theme.tint(theme.text, 0.13), labelOf(blank)};
        if (!patterns.contains(blank))
            patterns[blank] = patternOf(blank, theme);
        return {patterns[blank], "–"};
    });
}

QString CpuMap::describe(CpuId cpu, const Contents& contents) const {
    return nameOfUnit(seriesOf(cpu)) + ":  " + describeCell(cellOf(cpu), seriesOf(cpu), contents, time_);
}

} // namespace latscope
