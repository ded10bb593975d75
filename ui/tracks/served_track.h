#pragma once

#include "core/analysis/served.h"
#include "ui/tracks/track.h"

namespace latscope {

/// Where loads were served, stacked from memory at the bottom up to the first-level cache.
class ServedTrack final : public Track {
public:
    ServedTrack(TrackSpec spec, History& history);

    Result<void> read(History& history, TimeRange range) override;
    [[nodiscard]] QString describe(const QPointF& point, const TrackBoxes& boxes,
                                   const PaintFrame& frame) const override;
    [[nodiscard]] std::vector<LegendEntry> legend(const Theme& theme) const override;

private:
    Result<void> loadColumns(const PaintFrame& frame) override;
    [[nodiscard]] std::optional<Scale> fittingScale(const PaintFrame& frame) override;
    [[nodiscard]] const Columns& anyColumns() const override { return hitRates_.front(); }
    void paintPlot(QPainter& painter, const QRectF& plot, const PaintFrame& frame, double from, double to) override;

    std::vector<Columns> hitRates_; ///< of L1, L2 and L3
    std::vector<Served> stacks_;    ///< for each column
    Served values_;
};

} // namespace latscope
