#include "ui/details/study_plots.h"

#include "ui/theme/axis.h"
#include "ui/theme/wording.h"

#include <QObject>
#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

QString withUnit(Metric metric) {
    const QString symbol = toQt(symbolOf(infoOf(metric).unit));
    return toQt(infoOf(metric).title) + (symbol.isEmpty() ? QString() : ", " + symbol);
}

/// Draws both axes with their titles, and returns the plot between them.
QRectF paintStudyAxes(QPainter& painter, const QRectF& area, const Scale& x, const QString& xTitle, const Scale& y,
                      const QString& yTitle, const Theme& theme) {
    const double line = theme.line();
    const QRectF plot = area.adjusted(2.2 * line, 1.4 * line, -0.9 * line, -2 * line).toRect();
    drawLabel(painter, {area.topLeft(), QSizeF(area.width(), line)}, yTitle, theme.caption, theme.secondaryText);
    auto yTicks = ticksOf(y, 1 + int(plot.height() / line));
    if (y.logarithmic) // they are counts
        std::erase_if(yTicks, [](const Tick& tick) { return tick.value < 1 || tick.value != std::floor(tick.value); });
    paintLeftAxis(painter, plot, y, yTicks, theme);
    paintBottomAxis(painter, plot, x, ticksOf(x, 1 + int(plot.width() / (2.2 * line))), theme);
    drawHairline(painter, plot.bottomLeft(), plot.bottomRight(), theme.hairline);
    drawLabel(painter, {plot.left(), area.bottom() - line, plot.width(), line}, xTitle, theme.caption,
              theme.secondaryText, Qt::AlignHCenter);
    return plot;
}

void paintNoPlot(QPainter& painter, const QRectF& area, const QString& why, const Theme& theme) {
    painter.setFont(theme.caption);
    painter.setPen(theme.secondaryText);
    painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, why);
}

} // namespace

void paintHistogram(QPainter& painter, const QRectF& area, const Study& study, const Theme& theme) {
    const Histogram& histogram = study.histogram;
    if (histogram.counts.empty() || histogram.edges.empty())
        return paintNoPlot(painter, area, QObject::tr("No interval in this range has a value."), theme);
    const Unit unit = infoOf(study.metric).unit;
    const auto edge = [&](std::size_t index) { return displayValue(histogram.edges[index], unit); };
    const double last = edge(histogram.counts.size());
    const Scale x = histogram.logarithmic ? Scale{edge(0), last, true} : niceScale(edge(0), last, 6);
    const Scale y{0.6, std::max(10.0, 1.2 * double(std::ranges::max(histogram.counts))), true};
    const QRectF plot =
        paintStudyAxes(painter, area, x, withUnit(study.metric), y, QObject::tr("Intervals, log scale"), theme);
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] == 0)
            continue;
        const double left = std::round(x.x(edge(bin), plot));
        const double width = std::round(x.x(edge(bin + 1), plot)) - left;
        const double top = y.y(double(histogram.counts[bin]), plot);
        painter.fillRect(QRectF(left, top, std::max(width - 1, 2.0), plot.bottom() - top),
                         theme.tint(theme.accent, 0.8));
    }
}

void paintClouds(QPainter& painter, const QRectF& area, const Study& study, const Theme& theme) {
    if (!study.cloudLatency)
        return paintNoPlot(painter, area,
                           QObject::tr("This plot needs a latency and the memory bandwidth, "
                                       "which only the memory controller's counters give."),
                           theme);
    std::optional<QPointF> most;
    for (const Study::Cloud& cloud : study.clouds)
        for (const ScatterPoint& point : cloud.points)
            most = QPointF(std::max<double>(most.value_or(QPointF()).x(), point.x),
                           std::max<double>(most.value_or(QPointF()).y(), point.y));
    if (!most)
        return paintNoPlot(painter, area, QObject::tr("No interval in this range has both values."), theme);
    const Scale x = niceScale(0, 1.03 * most->x());
    const Scale y = niceScale(0, 1.03 * most->y());
    const QRectF plot =
        paintStudyAxes(painter, area, x, withUnit(study.cloudBandwidth), y, withUnit(*study.cloudLatency), theme);

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const double radius = std::clamp(plot.width() / 160, 1.8, 3.0);
    const double keyWidth = 2.0 * theme.line();
    QRectF key(area.right() - double(study.clouds.size()) * keyWidth, area.top(), keyWidth, theme.line());
    for (std::size_t i = 0; i < study.clouds.size(); ++i) {
        // Round and square in turn, so that colour is not the only cue.
        const auto dot = [&](const QPointF& centre, double size) {
            const QRectF box(centre - QPointF(size, size), centre + QPointF(size, size));
            i % 2 == 0 ? painter.drawEllipse(box) : painter.drawRect(box.adjusted(0.2, 0.2, -0.2, -0.2));
        };
        QColor color = theme.series(i);
        if (study.clouds.size() > 1 &&
            key.left() > area.left() + textWidth(withUnit(*study.cloudLatency), theme.caption)) {
            drawLabel(painter, key.adjusted(14, 0, 0, 0), QObject::tr("S%1").arg(study.clouds[i].socket), theme.caption,
                      theme.secondaryText);
            painter.setPen(Qt::NoPen);
            painter.setBrush(color);
            dot({key.left() + 7, key.center().y()}, 3.5);
        }
        key.translate(keyWidth, 0);
        color.setAlphaF(0.55F);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        for (const ScatterPoint& point : study.clouds[i].points)
            dot({x.x(point.x, plot), y.y(point.y, plot)}, radius);
    }
    painter.restore();
}

} // namespace latscope
