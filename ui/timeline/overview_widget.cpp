#include "ui/timeline/overview_widget.h"

#include "ui/theme/wording.h"
#include "ui/tracks/headline.h"
#include "ui/tracks/line_plot.h"
#include "ui/tracks/ruler.h"

#include <QMouseEvent>
#include <QPainter>

namespace latscope {

OverviewWidget::OverviewWidget(const TimelineContext& context, QWidget* parent) : QWidget(parent), context_(context) {
    setAccessibleName(tr("Overview of the whole capture"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFixedHeight(qRound(2.2 * Theme::current().line()));
    connect(&context.view, &TimeView::rangeChanged, this, qOverload<>(&QWidget::update));
    connect(&context.view, &TimeView::selectionChanged, this, qOverload<>(&QWidget::update));
    connect(&context.view, &TimeView::summaryDue, this, [this] {
        // The longer the capture, the less a second adds.
        const Duration added = context_.view.horizon() - drawnTo_;
        if (added > axis().span(2 * lineColumnPixels) || (added > 0s && !context_.view.isFollowing()))
            expire();
    });
}

void OverviewWidget::reset() {
    lines_.clear();
    if (const auto metrics = leadingMetrics(context_.history); !metrics.empty()) {
        const auto [metric, scope] = metrics.front();
        for (const Series& series : context_.history.rows(metric, scope))
            lines_.emplace_back(std::vector{series}, lineColumnPixels);
        setToolTip(plainToolTip(tr("Drag the window to move it, or drag outside it to look at another part."),
                                tr("%1 over the whole capture").arg(toQt(infoOf(metric).title))));
    }
    expire();
}

void OverviewWidget::expire() {
    data_ = {};
    update();
}

TimeAxis OverviewWidget::axis() const {
    const TimeView& view = context_.view;
    return TimeAxis::across(rect(), {view.extent().from, std::max(view.horizon(), view.range().to)}, Theme::current());
}

QRectF OverviewWidget::plot() const {
    return {axis().left, 2, axis().width, height() - 4.0};
}

void OverviewWidget::paintData() {
    const Theme& theme = Theme::current();
    const PaintFrame frame{context_.history, theme, context_.heat, drawnAxis_ = axis(),
                           drawnTo_ = context_.view.horizon()};
    data_ = QPixmap(size() * devicePixelRatioF());
    data_.setDevicePixelRatio(devicePixelRatioF());
    data_.fill(theme.background);
    QPainter painter(&data_);
    const QRectF area = plot();
    painter.fillRect(area, theme.surface);
    drawLabel(painter, {0, 0, area.left() - spacing, double(height())}, tr("Overview"), theme.caption,
              theme.secondaryText, Qt::AlignRight);
    drawLabel(painter, QRectF(QPointF(area.right() + spacing, 0), rect().bottomRight()),
              formatElapsed(drawnTo_, drawnTo_ < 10s ? 100ms : 1s), theme.caption, theme.secondaryText);

    std::vector<const Columns*> loaded;
    for (Columns& columns : lines_)
        if (columns.load(frame)) // the tracks report a damaged file
            loaded.push_back(&columns);
    const QRectF inner = area.adjusted(0, 3, 0, 0);
    LinePlot lines(frame, inner, fitLines(loaded).value_or(Scale()), area.left(), area.right());
    for (const Columns* columns : loaded)
        lines.add(painter, *columns, theme.tint(theme.text, 0.5), true);
    lines.finish(painter, chart_);
    for (const Marker& marker : frame.contents().markers)
        if (frame.axis.range.holds(marker.time, marker.time))
            painter.fillRect(QRectF(frame.axis.x(marker.time) - 1, area.top(), 2, 5), theme.text);
}

void OverviewWidget::paintEvent(QPaintEvent* /*event*/) {
    const TimeAxis whole = axis();
    if (data_.isNull() || whole != drawnAxis_ || data_.devicePixelRatio() != devicePixelRatioF())
        paintData();
    QPainter painter(this);
    painter.drawPixmap(0, 0, data_);
    const Theme& theme = Theme::current();
    const auto boxOf = [&](TimeRange range) {
        const double left = whole.clampedX(range.from);
        return QRectF(left, plot().top(), std::max(whole.clampedX(range.to) - left, 3.0), plot().height());
    };
    if (const auto selection = context_.view.selection())
        painter.fillRect(boxOf(*selection).adjusted(0, plot().height() - 3, 0, 0), theme.accent);
    if (context_.view.range() == whole.range)
        return;
    QColor glass = theme.accent;
    glass.setAlphaF(0.14F);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.accent);
    painter.setBrush(glass);
    painter.drawRoundedRect(boxOf(context_.view.range()).toRect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
}

void OverviewWidget::mousePressEvent(QMouseEvent* event) {
    TimeView& view = context_.view;
    const TimeAxis whole = axis();
    const double x = event->position().x();
    const Duration time = whole.timeAt(x);
    const bool inside = x >= whole.x(view.range().from) - 3 && x <= whole.x(view.range().to) + 3;
    const bool seesAll = view.range() == whole.range;
    anchor_ = inside && !seesAll ? std::nullopt : std::optional(time);
    if (!inside)
        view.pan(time - middleOf(view.range()));
    grip_ = time - view.range().from;
}

void OverviewWidget::mouseMoveEvent(QMouseEvent* event) {
    TimeView& view = context_.view;
    const TimeAxis whole = axis();
    const Duration time = whole.timeAt(std::clamp(event->position().x(), whole.left, whole.right()));
    if (!anchor_)
        view.pan(time - grip_ - view.range().from);
    else if (std::chrono::abs(time - *anchor_) > whole.span(4))
        view.show({std::min(time, *anchor_), std::max(time, *anchor_)}, true);
}

void OverviewWidget::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        expire();
}

} // namespace latscope
