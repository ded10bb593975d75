#include "ui/timeline/track_widget.h"

#include "ui/theme/wording.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace latscope {

TrackWidget::TrackWidget(const TimelineContext& context, TrackSpec spec, QWidget* parent)
    : TimeWidget(context, parent), track_(Track::create(std::move(spec), context.history)) {
    setObjectName(track_->spec().id);
    setAccessibleName(track_->spec().title);
    setAccessibleDescription(track_->spec().explanation());
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::CustomContextMenu);
    const auto [least, most] = track_->heights(Theme::current());
    setMinimumHeight(least);
    setMaximumHeight(most);
    if (track_->spec().isCpuHeatMap())
        track_->setTitleSuffix("  ▾");
    connect(&view(), &TimeView::grew, this, &TrackWidget::extend);
    connect(&view(), &TimeView::cursorChanged, this, &TrackWidget::expireLegend);
    connect(&view(), &TimeView::summaryDue, this, &TrackWidget::expireLegend);
}

bool TrackWidget::prepare() {
    const auto loaded = track_->load(frame());
    Result<void> status = loaded ? Result<void>() : loaded.error();
    if (status && std::exchange(legendIsStale_, false))
        status = track_->read(history(), view().readOut());
    if (!status && !error_)
        QMetaObject::invokeMethod(
            this, [this, error = status.error()] { emit failed(error); }, Qt::QueuedConnection);
    error_ = status ? std::nullopt : std::optional(status.error());
    return !loaded || *loaded;
}

std::optional<Scale> TrackWidget::currentScale() {
    if (prepare())
        update();
    return track_->hasValues() ? std::optional(track_->scale()) : std::nullopt;
}

void TrackWidget::extend(Duration from) {
    if (visibleRegion().isEmpty())
        return;
    if (prepare()) {
        update();
        return;
    }
    // The last point of a line moves once the next is known, and the probe's may lie a few intervals back.
    const PaintFrame shown = frame();
    const Duration reach = std::max(3 * intervalAt(shown.contents(), from) / 2, track_->revisedTime());
    const int left = int(shown.axis.clampedX(from - reach)) - 10;
    const QRectF plot = boxes().plot;
    update(QRect(QPoint(left, int(plot.top()) - 5), QPoint(int(shown.endX()) + 5, int(plot.bottom()) + 2)));
}

void TrackWidget::expireLegend() {
    legendIsStale_ = true;
    const TrackBoxes parts = boxes();
    if (track_->spec().kind != TrackSpec::Kind::Heat)
        update(parts.header.toRect());
    update(parts.right.adjusted(4, 0, 0, 0).toRect());
}

void TrackWidget::paintEvent(QPaintEvent* event) {
    if (prepare() && !(visibleRegion() - event->region()).isEmpty())
        update();
    QPainter painter(this);
    const PaintFrame shown = frame();
    const TrackBoxes parts = boxes();
    painter.fillRect(rect(), shown.theme.background);
    if (error_) {
        drawLabel(painter, parts.plot, asSentence(error_->message), shown.theme.body, shown.theme.danger,
                  Qt::AlignHCenter);
        return;
    }
    track_->paint(painter, parts, shown, event->region());
    paintOverlay(painter, parts.plot.top() - 3, parts.plot.bottom() + 1);
    if (showsFocus_) {
        painter.setPen(shown.theme.accent);
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rect().adjusted(1, 1, -2, -2));
    }
}

bool TrackWidget::isOnAxis(const QPointF& point) const {
    return TimeWidget::isOnAxis(point) && point.y() >= boxes().header.bottom();
}

void TrackWidget::clicked(const QPointF& point) {
    const TrackBoxes parts = boxes();
    if (const auto line = track_->legendEntryAt(point)) {
        track_->toggleLine(*line);
        update();
    } else if (track_->titleBox().contains(point)) {
        emit titleClicked(mapToGlobal(track_->titleBox().bottomLeft().toPoint()));
    } else if (const auto cpu = track_->cpuAt(point, parts, frame())) {
        emit cpuClicked(*cpu);
    } else {
        TimeWidget::clicked(point);
    }
}

void TrackWidget::pointed(std::optional<QPointF> point) {
    const auto entry = point ? track_->legendEntryAt(*point) : std::nullopt;
    if (track_->highlight(entry))
        update();
    if (point && (entry || (track_->spec().isCpuHeatMap() && track_->titleBox().contains(*point))))
        setCursor(Qt::PointingHandCursor);

    QString text;
    if (point && view().cursor() && boxes().plot.contains(*point) && point->x() < frame().endX()) {
        if (prepare())
            update();
        text = error_ ? QString() : track_->describe(*point, boxes(), frame());
    }
    emit described(text, mapToGlobal(point.value_or(QPointF()).toPoint()));
}

bool TrackWidget::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        if (track_->legendEntryAt(help->pos()))
            QToolTip::showText(help->globalPos(), tr("Click to hide or show this line"), this);
        else if (boxes().header.contains(help->pos()))
            QToolTip::showText(help->globalPos(), plainToolTip(track_->spec().explanation(), track_->spec().title),
                               this);
        else
            QToolTip::hideText();
        return true;
    }
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
        const auto reason = static_cast<QFocusEvent*>(event)->reason();
        showsFocus_ =
            event->type() == QEvent::FocusIn && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason);
    }
    return TimeWidget::event(event);
}

} // namespace latscope
