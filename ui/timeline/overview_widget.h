#pragma once

#include "ui/timeline/time_widget.h"
#include "ui/tracks/chart_lines.h"
#include "ui/tracks/columns.h"

namespace latscope {

/// The whole capture in one strip, with the visible part as a window that can be dragged.
class OverviewWidget : public QWidget {
    Q_OBJECT

public:
    explicit OverviewWidget(const TimelineContext& context, QWidget* parent = nullptr);

    /// Picks its metric anew, after a change of plan.
    void reset();
    /// Draws the data again at the next paint.
    void expire();

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void changeEvent(QEvent* event) override;

    [[nodiscard]] TimeAxis axis() const;
    [[nodiscard]] QRectF plot() const;
    void paintData();

    TimelineContext context_;
    std::vector<Columns> lines_;
    ChartLines chart_;
    QPixmap data_; ///< so that a pan redraws only the window
    TimeAxis drawnAxis_;
    Duration drawnTo_{};
    Duration grip_{};                ///< from the start of the window to the pointer
    std::optional<Duration> anchor_; ///< where a drag for a new window began
};

} // namespace latscope
