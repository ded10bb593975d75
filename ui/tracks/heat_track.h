#pragma once

#include "ui/tracks/heat_image.h"
#include "ui/tracks/track.h"

namespace latscope {

/// One metric as units by time: CPUs, memory channels, or more sockets than lines can tell apart.
class HeatTrack final : public Track {
public:
    HeatTrack(TrackSpec spec, History& history);

    [[nodiscard]] std::pair<int, int> heights(const Theme& theme) const override;
    Result<void> read(History& history, TimeRange range) override;
    [[nodiscard]] QString describe(const QPointF& point, const TrackBoxes& boxes,
                                   const PaintFrame& frame) const override;
    [[nodiscard]] std::optional<CpuId> cpuAt(const QPointF& point, const TrackBoxes& boxes,
                                             const PaintFrame& frame) const override;

private:
    Result<void> loadColumns(const PaintFrame& frame) override { return columns_.load(frame); }
    [[nodiscard]] std::optional<Scale> fittingScale(const PaintFrame& frame) override;
    [[nodiscard]] const Columns& anyColumns() const override { return columns_; }
    [[nodiscard]] double footerHeight(const Theme& theme) const override { return theme.line() + spacing / 2.0; }
    void paintPlot(QPainter& painter, const QRectF& plot, const PaintFrame& frame, double from, double to) override;
    void paintLeft(QPainter& painter, const TrackBoxes& boxes, const PaintFrame& frame) const override;
    void paintRight(QPainter& painter, const TrackBoxes& boxes, const PaintFrame& frame) const override;
    void paintFooter(QPainter& painter, const TrackBoxes& boxes, const PaintFrame& frame) const override;
    double paintKey(QPainter& painter, const QRectF& room, const PaintFrame& frame) override;

    [[nodiscard]] Metric metric() const { return spec().metrics.front(); }
    [[nodiscard]] const HeatRows::Row* rowAt(const QPointF& point, const QRectF& plot, const PaintFrame& frame) const;
    [[nodiscard]] Cell cellAt(const HeatRows::Row& row, Duration time) const;
    [[nodiscard]] QRectF boxOf(const HeatRows::Group& group, const QRectF& plot) const;
    [[nodiscard]] const Cell* busyOf(const Series& row) const;

    HeatRows rows_;
    Columns columns_;
    std::vector<Series> busyRows_;
    std::vector<Cell> busy_;
    std::bitset<blankCount> blanks_; ///< those that the key explains
};

} // namespace latscope
