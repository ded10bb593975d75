#include "core/base/text.h"
#include "core/bench/wording.h"
#include "ui/machine/charts.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <cmath>

namespace latscope::bench {
namespace {

/// Later series are dashed, so that hue is not the only cue.
QPen seriesPen(const Theme& theme, std::size_t series) {
    QPen pen(theme.series(series), 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    if (series > 0)
        pen.setDashPattern({3, 2});
    return pen;
}

} // namespace

QString figureText(double value, const char* unit) {
    return toQt(formatFigure(value)) + ' ' + unit;
}

QString estimateText(const Estimate& estimate, const char* unit) {
    return figureText(estimate.value, unit) + ' ' + toQt(formatSpread(estimate));
}

Plot::Plot(const Canvas& canvas, const Scale& horizontal, const Scale& vertical, const std::vector<Tick>& ticks,
           const QString& unit)
    : across(horizontal), up(vertical) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    box = canvas.area.adjusted(2.6 * line, 0.5 * line, -1.4 * line, -line - 2).toRect();
    auto levels = ticksOf(up, int(box.height() / (1.5 * line)) + 1);
    if (!levels.empty())
        levels.back().label += " ns";
    paintLeftAxis(canvas.painter, box, up, levels, theme);
    auto labelled = ticks;
    if (!labelled.empty() && !unit.isEmpty())
        labelled.back().label += ' ' + unit;
    paintBottomAxis(canvas.painter, box, across, labelled, theme);
    drawHairline(canvas.painter, box.bottomLeft(), box.bottomRight(), theme.hairline);
}

void paintCurve(const Canvas& canvas, const Plot& plot, const std::vector<CurvePoint>& points, std::size_t series,
                std::vector<Hit>& hits) {
    QPolygonF curve;
    QPolygonF band;
    for (const CurvePoint& point : points) {
        curve << plot.at(point.x, point.latencyNs.value);
        band.append(plot.at(point.x, point.latencyNs.high));
        band.prepend(plot.at(point.x, point.latencyNs.low));
        hits.push_back(
            {QRectF(curve.back() - QPointF(5, 5), QSizeF(10, 10)), point.title, estimateText(point.latencyNs, "ns")});
    }
    QPainter& painter = canvas.painter;
    QColor color = canvas.theme.series(series);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(plot.box.adjusted(-4, -4, 4, 4));
    painter.setPen(seriesPen(canvas.theme, series));
    painter.drawPolyline(curve);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    const double radius = plot.box.width() / double(points.size() + 1) < 14 ? 1.7 : 2.6;
    for (const QPointF& dot : curve)
        painter.drawEllipse(dot, radius, radius);
    color.setAlphaF(0.2F);
    painter.setBrush(color);
    painter.drawPolygon(band);
    painter.restore();
}

HitTest nearestOf(std::vector<Hit> hits) {
    return [hits = std::move(hits)](const QPointF& pointer) -> std::optional<Hit> {
        const auto distance = [&](const Hit& hit) { return QLineF(hit.mark.center(), pointer).length(); };
        const auto nearest = std::ranges::min_element(hits, {}, distance);
        if (nearest == hits.end() || distance(*nearest) > 4 * spacing)
            return std::nullopt;
        return *nearest;
    };
}

void paintUpright(const Canvas& canvas, const Plot& plot, double x, const QColor& color) {
    const double across = std::floor(plot.across.x(x, plot.box)) + 0.5;
    QPen pen(color, 1);
    pen.setDashPattern({2, 3});
    canvas.painter.setPen(pen);
    canvas.painter.drawLine(QLineF(across, plot.box.top(), across, plot.box.bottom()));
}

void paintTag(const Canvas& canvas, const Plot& plot, const QPointF& center, const QString& text, const QFont& font,
              const QColor& color) {
    QRectF box(0, 0, textWidth(text, font) + 6, font.pixelSize() + 3);
    box.moveCenter(center);
    box.moveLeft(std::max(plot.box.left() + 1, std::min(box.left(), canvas.area.right() - box.width())));
    box.moveTop(std::max(canvas.area.top(), std::min(box.top(), plot.box.bottom() - box.height())));
    canvas.painter.fillRect(box, canvas.theme.background);
    drawLabel(canvas.painter, box, text, font, color, Qt::AlignHCenter);
}

void paintSeriesLegend(const Canvas& canvas, const QStringList& names) {
    const Theme& theme = canvas.theme;
    QRectF free = canvas.legend;
    for (auto series = names.size() - 1; series >= 0; --series) {
        const double right = free.right() - textWidth(names[series], theme.caption) - 6;
        if (right - 18 < free.left())
            return;
        drawLabel(canvas.painter, free, names[series], theme.caption, theme.text, Qt::AlignRight);
        canvas.painter.save();
        canvas.painter.setRenderHint(QPainter::Antialiasing);
        canvas.painter.setPen(seriesPen(theme, std::size_t(series)));
        canvas.painter.drawLine(QLineF(right - 16, free.center().y(), right, free.center().y()));
        canvas.painter.restore();
        free.setRight(right - 16 - 2 * spacing);
    }
}

} // namespace latscope::bench
