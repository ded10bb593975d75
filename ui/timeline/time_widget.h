#pragma once

#include "ui/timeline/time_view.h"

#include <QWidget>

namespace latscope {

/// What all widgets of one timeline share.
struct TimelineContext {
    History& history;
    TimeView& view;
    const HeatStyle& heat;
};

/// A widget along the shared time axis, on which the mouse zooms, pans, selects and moves the cursor.
class TimeWidget : public QWidget {
    Q_OBJECT

public:
    explicit TimeWidget(const TimelineContext& context, QWidget* parent = nullptr);

    [[nodiscard]] PaintFrame frame() const;

protected:
    [[nodiscard]] TimeView& view() const { return context_.view; }
    [[nodiscard]] History& history() const { return context_.history; }

    /// Whether the point is on the time axis, and not on a header or gutter.
    [[nodiscard]] virtual bool isOnAxis(const QPointF& point) const;
    /// A press and release without a drag. It pins the cursor.
    virtual void clicked(const QPointF& point);
    /// The pointer has moved, or the data under it; nothing once it has left.
    virtual void pointed(std::optional<QPointF>) {}

    /// Dims what is not selected, and draws the cursor, from `top` to `bottom`.
    void paintOverlay(QPainter& painter, double top, double bottom) const;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    bool event(QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Undecided, Pan, Select };

    [[nodiscard]] std::optional<TimeRange> intervalUnder(double x) const;
    [[nodiscard]] Duration boundaryNear(double x) const;
    /// If `x` is on one edge of the selection, the other.
    [[nodiscard]] std::optional<Duration> oppositeEdge(double x) const;
    void followPointer();
    void repaintCursor();

    TimelineContext context_;
    Drag drag_ = Drag::None;
    QPointF pressedAt_;
    Duration anchor_{}; ///< the fixed edge of a selection, or the time that a pan holds
    std::optional<QPointF> pointer_;
    QRegion cursorRegion_;
};

} // namespace latscope
