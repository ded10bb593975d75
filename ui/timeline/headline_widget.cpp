#include "ui/timeline/headline_widget.h"

#include "ui/theme/wording.h"
#include "ui/tracks/ruler.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace latscope {

HeadlineWidget::HeadlineWidget(const TimelineContext& context, QWidget* parent) : QWidget(parent), context_(context) {
    setAccessibleName(tr("Headline numbers"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFixedHeight(headlineHeight(Theme::current()) + 5 * spacing / 2);
    connect(&context.view, &TimeView::summaryDue, this, &HeadlineWidget::refresh);
}

void HeadlineWidget::refresh() {
    const TimeView& view = context_.view;
    auto read = readHeadline(context_.history, view.summarized());
    auto figures = read ? *std::move(read) : std::vector<HeadlineFigure>(); // the tracks report a damaged file
    const Duration interval = intervalAt(context_.history.contents(), view.horizon());
    const QString recent = interval > 1s ? tr("Last %1").arg(formatLength(interval)) : tr("Last second");
    const QString subject = view.selection() ? tr("Selection") : view.isFollowing() ? recent : tr("In view");
    const QString span = view.isFollowing() ? QString() : describeRange(view.summarized());
    if (figures == figures_ && subject == subject_ && span == span_)
        return;
    figures_ = std::move(figures);
    subject_ = subject;
    span_ = span;
    QStringList spoken;
    for (const HeadlineFigure& figure : figures_)
        spoken << figure.title + ' ' + figure.number + ' ' + figure.symbol;
    setAccessibleDescription(spoken.join(", "));
    update();
}

void HeadlineWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const Theme& theme = Theme::current();
    painter.fillRect(rect(), theme.background);
    const QRectF area = QRectF(rect()).adjusted(2 * spacing, 1.5 * spacing, -2 * spacing, -spacing);
    const QRectF upper(area.topLeft(), QSizeF(area.width(), theme.line()));
    const QRectF lower = upper.translated(0, area.height() - theme.line() - 2);
    const Contents& contents = context_.history.contents();
    const double badge = paintProvenance(painter, lower, contents, theme);
    const bool twoLines = badge == 0 && !span_.isEmpty();
    const QString label = twoLines || span_.isEmpty() ? subject_ : tr("%1, %2").arg(subject_, span_);
    drawLabel(painter, upper, label, theme.caption, theme.secondaryText, Qt::AlignRight);
    if (twoLines)
        drawLabel(painter, lower, span_, theme.caption, theme.secondaryText, Qt::AlignRight);
    const double taken = std::max({badge, textWidth(label, theme.caption), textWidth(span_, theme.caption)});
    boxes_ = paintHeadline(painter, area.adjusted(0, 0, -taken - spacing, 0), figures_, theme);
}

bool HeadlineWidget::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    for (std::size_t i = 0; i < std::min(boxes_.size(), figures_.size()); ++i)
        if (boxes_[i].contains(help->pos()))
            text = plainToolTip(figures_[i].explanation, figures_[i].title);
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

} // namespace latscope
