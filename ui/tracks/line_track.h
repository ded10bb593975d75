#pragma once

#include "ui/tracks/absence.h"
#include "ui/tracks/chart_lines.h"
#include "ui/tracks/track.h"

namespace latscope {

/// Up to six timelines on one scale.
class LineTrack final : public Track {
public:
    explicit LineTrack(TrackSpec spec);

    [[nodiscard]] Duration revisedTime() const override { return revisedTime_; }
    Result<void> read(History& history, TimeRange range) override;
    [[nodiscard]] QString describe(const QPointF& point, const TrackBoxes& boxes,
                                   const PaintFrame& frame) const override;
    [[nodiscard]] std::vector<LegendEntry> legend(const Theme& theme) const override;

private:
    Result<void> loadColumns(const PaintFrame& frame) override;
    [[nodiscard]] std::optional<Scale> fittingScale(const PaintFrame& frame) override;
    [[nodiscard]] const Columns& anyColumns() const override { return columns_.front(); }
    void paintPlot(QPainter& painter, const QRectF& plot, const PaintFrame& frame, double from, double to) override;
    void paintRight(QPainter& painter, const TrackBoxes& boxes, const PaintFrame& frame) const override;

    /// A line of the overlay.
    struct Twin {
        std::size_t line = 0;
        Columns columns;
        Cell value;
    };

    [[nodiscard]] std::vector<std::size_t> shownLines() const;
    [[nodiscard]] bool isShown(const Twin& twin) const;
    [[nodiscard]] PaintFrame overlayFrame(const PaintFrame& frame) const;
    [[nodiscard]] std::optional<Blank> commonBlank(std::size_t column, const Contents& contents) const;
    void paintTwins(QPainter& painter, const QRectF& plot, const PaintFrame& frame);
    void paintBlanks(QPainter& painter, const QRectF& plot, const PaintFrame& frame) const;

    std::vector<Columns> columns_; ///< this and the next are parallel to the spec's lines
    std::vector<Cell> values_;
    std::vector<Twin> twins_;
    ChartLines chart_;
    ChartLines twinChart_;
    Duration revisedTime_{};
};

} // namespace latscope
