#pragma once

#include "core/bench/results.h"
#include "ui/theme/axis.h"

#include <QRectF>

#include <functional>

namespace latscope::bench {

/// What lies under the pointer.
struct Hit {
    QRectF mark; ///< to outline, unless it is empty
    QString title;
    QString text;
};
/// Refers to the results that were painted.
using HitTest = std::function<std::optional<Hit>(const QPointF& pointer)>;

/// Where a chart is painted, and what it may need beside its own results.
struct Canvas {
    QPainter& painter;
    const Theme& theme;
    QRectF area;
    QRectF legend; ///< one line, beside the title
    const Machine& machine;
    std::optional<double> presentGbps;
};

HitTest paintChart(const Canvas& canvas, const Ladder& ladder);
HitTest paintChart(const Canvas& canvas, const NumaMatrix& matrix);
HitTest paintChart(const Canvas& canvas, const CoreToCore& matrix);
HitTest paintChart(const Canvas& canvas, const LoadedLatency& loaded);

/// "113 ns"
QString figureText(double value, const char* unit);
/// "113 ns ±0.6%"
QString estimateText(const Estimate& estimate, const char* unit);

/// A plot with both axes and their titles painted.
struct Plot {
    Plot(const Canvas& canvas, const Scale& horizontal, const Scale& vertical, const std::vector<Tick>& ticks,
         const QString& unit);

    [[nodiscard]] QPointF at(double x, double y) const { return {across.x(x, box), up.y(y, box)}; }

    QRectF box;
    Scale across;
    Scale up;
};

struct CurvePoint {
    double x = 0;
    Estimate latencyNs;
    QString title; ///< for the pointer
};

/// A line with a dot at each point, over the band of its spread. Adds the dots to `hits`.
void paintCurve(const Canvas& canvas, const Plot& plot, const std::vector<CurvePoint>& points, std::size_t series,
                std::vector<Hit>& hits);
HitTest nearestOf(std::vector<Hit> hits);

/// A dashed line up the plot.
void paintUpright(const Canvas& canvas, const Plot& plot, double x, const QColor& color);
/// A label on a patch of background, centred on `center` as far as the plot allows.
void paintTag(const Canvas& canvas, const Plot& plot, const QPointF& center, const QString& text, const QFont& font,
              const QColor& color);
/// Names the series, at the right of the legend's line.
void paintSeriesLegend(const Canvas& canvas, const QStringList& names);

/// The left (0) or right (1) half, with a gap between them.
QRectF halfOf(const QRectF& area, std::size_t side);
/// One number on a tile, where a matrix would have one cell.
void paintFigureTile(const Canvas& canvas, std::size_t side, const QString& title, const QString& figure,
                     const QString& detail);

/// Values in coloured cells.
struct CellGrid {
    QStringList rows;
    QStringList columns;
    std::function<std::optional<Estimate>(std::size_t row, std::size_t column)> valueAt;
    Scale scale;
    QRectF box; ///< of the cells; labels go to its left and above it

    /// Wide enough that noise does not look like structure.
    void fitScale();
    void paint(const Canvas& canvas) const;
    [[nodiscard]] QRectF cellBox(std::size_t row, std::size_t column) const;
    [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> cellAt(const QPointF& point) const;
};

} // namespace latscope::bench
