#include "ui/diagnostics/status_mark.h"

#include <QPainter>
#include <QPainterPath>

namespace latscope {
namespace {

/// On a disc of radius 10 around the origin.
QPainterPath glyphOf(Status status) {
    QPainterPath path;
    switch (status) {
    case Status::Available: path.addPolygon(QList<QPointF>{{-4.4, 0.3}, {-1.3, 3.4}, {4.4, -3.2}}); break;
    case Status::Blocked:
        path.addPolygon(QList<QPointF>{{-3.4, -3.4}, {3.4, 3.4}});
        path.addPolygon(QList<QPointF>{{-3.4, 3.4}, {3.4, -3.4}});
        break;
    case Status::Absent: path.addPolygon(QList<QPointF>{{-4, 0}, {4, 0}}); break;
    case Status::Untested:
        path.moveTo(-2.8, -2.6);
        path.cubicTo(-2.6, -6.2, 3.4, -6, 2.9, -2.3);
        path.cubicTo(2.6, -0.4, 0, -0.6, 0, 1.6);
        path.addPolygon(QList<QPointF>{{0, 4.9}, {0, 5}});
        break;
    }
    return path;
}

} // namespace

QColor statusColor(Status status, const Theme& theme) {
    return std::array{theme.good, theme.warning, theme.danger, theme.secondaryText}.at(raw(status));
}

void paintStatusMark(QPainter& painter, const QRectF& box, Status status, const Theme& theme) {
    const QColor color = statusColor(status, theme);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.center());
    painter.scale(box.width() / 20, box.width() / 20);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.tint(color, theme.isDark ? 0.24 : 0.15));
    painter.drawEllipse(QPointF(), 10, 10);
    painter.strokePath(glyphOf(status), QPen(color, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.restore();
}

Status statusOf(Agreement agreement) {
    return std::array{Status::Available, Status::Blocked, Status::Untested}.at(raw(agreement));
}

StatusMark::StatusMark(Status status, int side) : status_(status) {
    setFixedSize(side, side);
}

void StatusMark::setStatus(Status status) {
    status_ = status;
    update();
}

void StatusMark::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintStatusMark(painter, rect(), status_, Theme::current());
}

} // namespace latscope
