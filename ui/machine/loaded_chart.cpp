#include "ui/machine/charts.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <cmath>

namespace latscope::bench {
namespace {

/// The latency of the first curve that reaches this bandwidth.
std::optional<double> latencyAt(const LoadedLatency& loaded, double gbps) {
    for (const LoadedCurve& curve : loaded.curves)
        for (std::size_t i = 0; i < curve.points.size(); ++i) {
            const LoadPoint& above = curve.points[i];
            if (above.gbps.value < gbps)
                continue;
            if (i == 0)
                return above.latencyNs.value;
            const LoadPoint& below = curve.points[i - 1];
            return std::lerp(below.latencyNs.value, above.latencyNs.value,
                             (gbps - below.gbps.value) / (above.gbps.value - below.gbps.value));
        }
    return std::nullopt;
}

Plot loadedPlot(const Canvas& canvas, const LoadedLatency& loaded) {
    double mostGbps = canvas.presentGbps.value_or(0);
    double mostNs = 0;
    for (const LoadedCurve& curve : loaded.curves) {
        mostGbps = std::max(mostGbps, curve.peakGbps.value);
        for (const LoadPoint& point : curve.points) {
            mostGbps = std::max(mostGbps, point.gbps.value);
            mostNs = std::max(mostNs, point.latencyNs.value);
        }
    }
    const Scale bandwidths = niceScale(0, 1.02 * mostGbps, 7);
    return {canvas, bandwidths, niceScale(0, 1.12 * mostNs),
            ticksOf(bandwidths, int(canvas.area.width() / (3 * canvas.theme.line()))), "GB/s"};
}

void paintPresent(const Canvas& canvas, const Plot& plot, const LoadedLatency& loaded, double gbps) {
    const Theme& theme = canvas.theme;
    const auto latency = latencyAt(loaded, gbps);
    const QPointF point = plot.at(gbps, latency.value_or(plot.up.high));
    drawHairline(canvas.painter, {point.x(), plot.box.top()}, {point.x(), plot.box.bottom()}, theme.good);
    const QString text = "Now " + figureText(gbps, "GB/s") + (latency ? ", about " + figureText(*latency, "ns") : "");
    // At the top and to the left, which the curves reach last.
    const QPointF corner(point.x() - textWidth(text, theme.strong) / 2 - 4, plot.box.top() + 0.2 * theme.line());
    paintTag(canvas, plot, corner, text, theme.strong, theme.good);
    if (!latency)
        return;
    canvas.painter.save();
    canvas.painter.setRenderHint(QPainter::Antialiasing);
    canvas.painter.setPen(QPen(theme.background, 2));
    canvas.painter.setBrush(theme.good);
    canvas.painter.drawEllipse(point, 6, 6);
    canvas.painter.restore();
}

} // namespace

HitTest paintChart(const Canvas& canvas, const LoadedLatency& loaded) {
    const Theme& theme = canvas.theme;
    const Plot plot = loadedPlot(canvas, loaded);
    for (const LoadedCurve& curve : loaded.curves)
        paintUpright(canvas, plot, curve.peakGbps.value, theme.series(raw(curve.traffic)));

    QStringList names;
    std::vector<Hit> hits;
    for (const LoadedCurve& curve : loaded.curves) {
        const auto series = std::size_t(names.size());
        names << toQt(titleOf(curve.traffic));
        const double rise = (0.6 + 0.9 * double(series)) * theme.line();
        paintTag(canvas, plot, plot.at(curve.peakGbps.value, 0) - QPointF(0, rise),
                 "Peak " + figureText(curve.peakGbps.value, "GB/s"), theme.caption, theme.series(series));
        std::vector<CurvePoint> points;
        for (const LoadPoint& point : curve.points)
            points.push_back(
                {point.gbps.value, point.latencyNs, names.back() + ", " + estimateText(point.gbps, "GB/s")});
        paintCurve(canvas, plot, points, series, hits);
    }
    paintSeriesLegend(canvas, names);
    if (canvas.presentGbps)
        paintPresent(canvas, plot, loaded, *canvas.presentGbps);
    return nearestOf(std::move(hits));
}

} // namespace latscope::bench
