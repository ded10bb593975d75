#include "ui/timeline/time_widget.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

constexpr double grabPixels = 4;

} // namespace

TimeWidget::TimeWidget(const TimelineContext& context, QWidget* parent) : QWidget(parent), context_(context) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    connect(&view(), &TimeView::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&view(), &TimeView::cursorChanged, this, &TimeWidget::repaintCursor);
    connect(&view(), &TimeView::grew, this, &TimeWidget::followPointer);
    connect(&view(), &TimeView::rangeChanged, this, [this] {
        update();
        repaintCursor();
        followPointer();
    });
}

PaintFrame TimeWidget::frame() const {
    const Theme& theme = Theme::current();
    return {history(), theme, context_.heat, TimeAxis::across(rect(), view().range(), theme), view().horizon()};
}

bool TimeWidget::isOnAxis(const QPointF& point) const {
    const TimeAxis axis = frame().axis;
    return point.x() >= axis.left && point.x() <= axis.right();
}

/// Snaps to a sample, or to a column of the heat map where that holds several.
std::optional<TimeRange> TimeWidget::intervalUnder(double x) const {
    const TimeAxis axis = frame().axis;
    const Duration time = axis.timeAt(x);
    if (time >= view().horizon())
        return std::nullopt;
    if (const Duration column = axis.span(2); column > 2 * intervalAt(history().contents(), time))
        return TimeRange{time / column * column, time / column * column + column};
    const auto interval = history().intervalAround(time);
    return interval ? *interval : std::nullopt; // the tracks report a damaged file
}

Duration TimeWidget::boundaryNear(double x) const {
    const TimeAxis axis = frame().axis;
    x = std::clamp(x, axis.left, axis.right());
    const Duration time = axis.timeAt(x);
    const auto interval = intervalUnder(x);
    return !interval ? time : time < middleOf(*interval) ? interval->from : interval->to;
}

std::optional<Duration> TimeWidget::oppositeEdge(double x) const {
    const auto selection = view().selection();
    if (selection && std::abs(frame().axis.x(selection->to) - x) <= grabPixels)
        return selection->from;
    if (selection && std::abs(frame().axis.x(selection->from) - x) <= grabPixels)
        return selection->to;
    return std::nullopt;
}

void TimeWidget::clicked(const QPointF& point) {
    if (!isOnAxis(point))
        return;
    const auto interval = intervalUnder(point.x());
    view().select({});
    view().pin(interval == view().pinned() ? std::nullopt : interval);
}

void TimeWidget::followPointer() {
    if (!pointer_)
        return;
    const bool hovering = drag_ != Drag::Pan && drag_ != Drag::Select;
    view().hover(hovering && isOnAxis(*pointer_) ? intervalUnder(pointer_->x()) : std::nullopt);
    pointed(hovering ? pointer_ : std::nullopt);
}

void TimeWidget::repaintCursor() {
    QRegion region;
    for (const auto& cursor : {view().cursor(), view().pinned()})
        if (cursor)
            region += QRect(int(frame().axis.clampedX(middleOf(*cursor))) - 2, 0, 5, height());
    update(std::exchange(cursorRegion_, region) + region);
}

void TimeWidget::paintOverlay(QPainter& painter, double top, double bottom) const {
    const PaintFrame shown = frame();
    const TimeAxis& axis = shown.axis;
    const auto rule = [&](Duration time, const QColor& color) {
        if (const double x = axis.x(time); x >= axis.left && x <= axis.right())
            drawHairline(painter, {x, 0}, {x, double(height())}, color);
    };
    if (const auto selection = view().selection()) {
        QColor veil = shown.theme.background;
        veil.setAlphaF(0.6F);
        painter.fillRect(QRectF(QPointF(axis.left - 1, top), QPointF(axis.clampedX(selection->from), bottom)), veil);
        painter.fillRect(QRectF(QPointF(axis.clampedX(selection->to), top), QPointF(axis.right() + 1, bottom)), veil);
    }
    painter.save();
    painter.setClipRect(QRectF(0, top, width(), bottom - top));
    if (const auto selection = view().selection()) {
        rule(selection->from, shown.theme.accent);
        rule(selection->to, shown.theme.accent);
    }
    if (const auto cursor = view().cursor())
        rule(middleOf(*cursor), shown.theme.text);
    if (const auto pinned = view().pinned())
        rule(middleOf(*pinned), shown.theme.danger);
    painter.restore();
}

void TimeWidget::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
    const bool left = event->button() == Qt::LeftButton;
    if (event->button() == Qt::MiddleButton || (left && event->modifiers().testFlag(Qt::ShiftModifier))) {
        drag_ = Drag::Pan;
        anchor_ = frame().axis.timeAt(pressedAt_.x());
        setCursor(Qt::ClosedHandCursor);
    } else if (left) {
        const auto edge = isOnAxis(pressedAt_) ? oppositeEdge(pressedAt_.x()) : std::nullopt;
        drag_ = edge ? Drag::Select : Drag::Undecided;
        anchor_ = edge.value_or(boundaryNear(pressedAt_.x()));
    }
}

void TimeWidget::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    pointer_ = point;
    if (drag_ == Drag::Undecided && isOnAxis(pressedAt_) && std::abs(point.x() - pressedAt_.x()) > grabPixels)
        drag_ = Drag::Select;
    if (drag_ == Drag::Pan) {
        view().pan(anchor_ - frame().axis.timeAt(point.x()));
    } else if (drag_ == Drag::Select) {
        const Duration edge = boundaryNear(point.x());
        view().select(TimeRange{std::min(anchor_, edge), std::max(anchor_, edge)});
    } else {
        setCursor(isOnAxis(point) && oppositeEdge(point.x()) ? Qt::SplitHCursor : Qt::ArrowCursor);
    }
    followPointer();
}

void TimeWidget::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    if (std::exchange(drag_, Drag::None) == Drag::Undecided)
        clicked(event->position());
    followPointer();
}

void TimeWidget::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    const TimeAxis axis = frame().axis;
    if (event->modifiers().testFlag(Qt::ControlModifier))
        view().zoom(std::pow(0.8, notches.y()),
                    axis.timeAt(std::clamp(event->position().x(), axis.left, axis.right())));
    else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y()))
        view().pan(axis.span(-(notches.x() + notches.y()) * axis.width / 12));
    else
        event->ignore(); // the plain wheel scrolls the tracks
}

void TimeWidget::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    view().hover({});
    pointed({});
}

bool TimeWidget::event(QEvent* event) {
    if (event->type() == QEvent::NativeGesture)
        if (const auto* pinch = static_cast<QNativeGestureEvent*>(event);
            pinch->gestureType() == Qt::ZoomNativeGesture) {
            view().zoom(std::exp(-pinch->value()), frame().axis.timeAt(pinch->position().x()));
            return true;
        }
    return QWidget::event(event);
}

} // namespace latscope
