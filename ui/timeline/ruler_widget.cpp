#include "ui/timeline/ruler_widget.h"

#include "ui/theme/wording.h"
#include "ui/tracks/ruler.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace latscope {

RulerWidget::RulerWidget(const TimelineContext& context, QWidget* parent) : TimeWidget(context, parent) {
    setAccessibleName(tr("Time axis"));
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&view(), &TimeView::cursorChanged, this, qOverload<>(&QWidget::update));
    showMarkers();
}

void RulerWidget::showMarkers() {
    setFixedHeight(rulerHeight(history().contents(), Theme::current()));
    update();
}

std::optional<Marker> RulerWidget::markerAt(const QPointF& point) const {
    const PaintFrame shown = frame();
    std::optional<Marker> found;
    for (const Marker& marker : shown.contents().markers)
        if (const double past = point.x() - shown.axis.x(marker.time);
            past >= -4 && past <= textWidth(toQt(marker.text), shown.theme.caption) + 10)
            found = marker;
    return found;
}

void RulerWidget::paintTag(QPainter& painter, double x, const QString& text, const QColor& fill) const {
    const Theme& theme = Theme::current();
    const double wide = textWidth(text, theme.caption) + 1.5 * spacing;
    const QRectF tag(x - wide / 2, height() - theme.line() - 5, wide, theme.line());
    // A margin of background, so that no tick's label shows half hidden at its edge.
    QLinearGradient fade(tag.left() - 3 * theme.line(), 0, tag.right() + 3 * theme.line(), 0);
    QColor clear = theme.background;
    clear.setAlpha(0);
    const double ramp = 1.2 * theme.line() / (wide + 6 * theme.line());
    fade.setStops({{0, clear}, {ramp, theme.background}, {1 - ramp, theme.background}, {1, clear}});
    painter.fillRect(tag.adjusted(-3 * theme.line(), 0, 3 * theme.line(), 0), fade);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(tag, 4, 4);
    drawLabel(painter, tag, text, theme.caption, textColorOn(fill), Qt::AlignHCenter);
}

void RulerWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const PaintFrame shown = frame();
    const TimeAxis& axis = shown.axis;
    painter.fillRect(rect(), shown.theme.background);
    paintRuler(painter, rect(), shown);
    if (const auto selection = view().selection();
        selection && selection->to > axis.range.from && selection->from < axis.range.to) {
        const double left = axis.clampedX(selection->from);
        const double right = axis.clampedX(selection->to);
        painter.fillRect(QRectF(left, height() - 3, right - left + 1, 3), shown.theme.accent);
        paintTag(painter, (left + right) / 2, formatLength(selection->length()), shown.theme.accent);
    }
    if (const auto cursor = view().cursor(); cursor && axis.range.holds(cursor->from, cursor->to))
        paintTag(painter, axis.x(middleOf(*cursor)), formatElapsed(middleOf(*cursor), cursor->length() / 2),
                 cursor == view().pinned() ? shown.theme.danger : shown.theme.text);
}

bool RulerWidget::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return TimeWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto marker = markerAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       marker ? plainToolTip(toQt(marker->text), formatElapsed(marker->time, 10ms)) : QString(), this);
    return true;
}

} // namespace latscope
