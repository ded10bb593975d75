#include "ui/tracks/served_track.h"

#include "ui/theme/wording.h"
#include "ui/tracks/line_plot.h"

#include <QObject>
#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

std::optional<double> mergedRate(const Cell* cells, std::size_t count) {
    Cell all;
    for (std::size_t row = 0; row < count; ++row)
        all.merge(cells[row]);
    return all.hasValue() ? std::optional<double>(all.mean) : std::nullopt;
}

/// The further from the core, the stronger.
QColor colorOfSource(LoadSource source, const Theme& theme) {
    if (source == LoadSource::L1)
        return theme.tint(theme.series(0), 0.14);
    if (source == LoadSource::L2)
        return theme.tint(theme.series(0), 0.45);
    return source == LoadSource::Dram ? theme.series(1) : theme.series(source == LoadSource::L3 ? 0 : 3);
}

} // namespace

ServedTrack::ServedTrack(TrackSpec trackSpec, History& history) : Track(std::move(trackSpec)) {
    for (const Metric metric : spec().metrics)
        hitRates_.emplace_back(history.rows(metric, spec().scope), lineColumnPixels);
}

Result<void> ServedTrack::loadColumns(const PaintFrame& frame) {
    stacks_.clear();
    for (Columns& columns : hitRates_)
        LATSCOPE_TRY(columns.load(frame));
    for (std::size_t column = 0; column < anyColumns().size(); ++column) {
        const auto rate = [&](std::size_t level) {
            return mergedRate(hitRates_[level][column], hitRates_[level].rows().size());
        };
        stacks_.push_back(servedFromHitRates(rate(0), rate(1), rate(2)));
    }
    return {};
}

std::optional<Scale> ServedTrack::fittingScale(const PaintFrame& /*frame*/) {
    std::optional<double> missed;
    for (const Served& stack : stacks_)
        if (!stack.empty())
            missed = std::max(missed.value_or(0), 1 - stack.front().share);
    return missed ? std::optional(niceScale(0, std::clamp(120 * *missed, 1.0, 100.0))) : std::nullopt;
}

Result<void> ServedTrack::read(History& history, TimeRange range) {
    std::vector<std::optional<double>> rates;
    for (const Columns& columns : hitRates_) {
        const auto cells = readCells(history, columns.rows(), range);
        LATSCOPE_TRY(cells);
        rates.push_back(mergedRate(cells->data(), cells->size()));
    }
    values_ = servedFromHitRates(rates[0], rates[1], rates[2]);
    return {};
}

std::vector<Track::LegendEntry> ServedTrack::legend(const Theme& theme) const {
    std::vector<LegendEntry> entries;
    for (const LoadShare& part : values_)
        entries.push_back(
            {toQt(titleOf(part.source)), formatValue(part.share, Unit::Share), colorOfSource(part.source, theme)});
    return entries;
}

QString ServedTrack::describe(const QPointF& /*point*/, const TrackBoxes& /*boxes*/, const PaintFrame& frame) const {
    QStringList rows;
    for (const LegendEntry& entry : legend(frame.theme))
        rows << entry.name + ":  " + entry.value;
    return rows.isEmpty() ? QObject::tr("No hit rate was measured here") : rows.join('\n');
}

void ServedTrack::paintPlot(QPainter& painter, const QRectF& plot, const PaintFrame& frame, double from, double to) {
    paintGrid(painter, plot, frame);
    std::map<LoadSource, std::vector<QRectF>> bars;
    for (std::size_t column = 0; column < stacks_.size(); ++column) {
        const TimeRange time = anyColumns().timeOf(column);
        const double left = std::round(frame.axis.clampedX(time.from));
        const double right = std::round(std::min(frame.axis.x(time.to), frame.endX()));
        if (right <= left || right < from || left > to)
            continue;
        double sum = 0;
        double bottom = plot.bottom();
        for (auto part = stacks_[column].rbegin(); part != stacks_[column].rend(); ++part) {
            sum += displayValue(part->share, Unit::Share);
            const double top = std::clamp(scale().y(sum, plot), plot.top(), bottom);
            bars[part->source].emplace_back(left, top, right - left, bottom - top);
            bottom = top;
        }
    }
    painter.setPen(Qt::NoPen);
    for (const auto& [source, boxes] : bars) {
        painter.setBrush(colorOfSource(source, frame.theme));
        painter.drawRects(boxes.data(), int(boxes.size()));
    }
}

} // namespace latscope
