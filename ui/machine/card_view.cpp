#include "ui/machine/card_view.h"

#include "ui/theme/picture.h"
#include "ui/theme/wording.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace latscope::bench {

CardView::CardView(Benchmark benchmark, QWidget* parent) : QWidget(parent), benchmark_(benchmark) {
    setObjectName(toQt(nameOf(benchmark)));
    setAccessibleName(toQt(titleOf(benchmark)));
    setAccessibleDescription(purposeOf(benchmark));
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void CardView::setResults(std::shared_ptr<const BenchResults> results) {
    invalidate();
    results_ = std::move(results);
}

void CardView::setAbsence(const QString& absence) {
    if (std::exchange(absence_, absence) != absence)
        invalidate();
}

void CardView::setPresentBandwidth(std::optional<double> gbps) {
    if (std::exchange(presentGbps_, gbps) != gbps)
        invalidate();
}

void CardView::setEnlarged(bool enlarged) {
    enlarged_ = enlarged;
    invalidate();
}

std::optional<Hit> CardView::hitAt(const QPointF& point) const {
    return hitTest_ ? hitTest_(point) : std::nullopt;
}

QSize CardView::minimumSizeHint() const {
    return QSize(22, 11) * Theme::current().line();
}

void CardView::invalidate() {
    painted_ = {};
    hitTest_ = {};
    mark_ = {};
    update();
}

void CardView::paintEvent(QPaintEvent*) {
    const Theme& theme = Theme::current();
    if (painted_.size() != size() * devicePixelRatioF()) {
        const Card card{benchmark_, *results_, presentGbps_, absence_, enlarged_};
        const auto paint = [&](QPainter& on, const QRectF& area, const Theme& in) {
            hitTest_ = card.paint(on, area, in);
        };
        painted_ = renderImage({{}, size(), paint}, theme, devicePixelRatioF());
    }
    QPainter painter(this);
    painter.drawImage(0, 0, painted_);
    painter.setRenderHint(QPainter::Antialiasing);
    if (!mark_.isEmpty()) {
        painter.setPen(QPen(theme.text, 1.5));
        painter.drawRoundedRect(mark_.adjusted(-1, -1, 1, 1), 3, 3);
    }
    if (hasFocus()) {
        painter.setPen(theme.accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), spacing, spacing);
    }
}

void CardView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        invalidate();
    QWidget::changeEvent(event);
}

void CardView::mouseMoveEvent(QMouseEvent* event) {
    const auto hit = hitAt(event->position());
    QToolTip::showText(event->globalPosition().toPoint(), hit ? plainToolTip(hit->text, hit->title) : QString(), this);
    if (const QRectF mark = hit ? hit->mark : QRectF(); std::exchange(mark_, mark) != mark)
        update();
}

void CardView::leaveEvent(QEvent*) {
    mark_ = {};
    update();
}

void CardView::mouseDoubleClickEvent(QMouseEvent*) {
    emit activated();
}

void CardView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ||
        (enlarged_ && event->key() == Qt::Key_Escape))
        emit activated();
    else
        QWidget::keyPressEvent(event);
}

} // namespace latscope::bench
