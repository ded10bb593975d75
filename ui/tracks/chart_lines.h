#pragma once

#include <QColor>
#include <QList>
#include <QRectF>

#include <memory>
#include <vector>

class QPainter;

namespace latscope {

/// An unbroken stretch of a timeline, in the painter's coordinates, already reduced to the pixels that it covers.
struct ChartLine {
    QColor color;
    QList<QPointF> points;
    bool dashed = false;
};

/// The one place that knows Qt Charts. It draws with any painter, so the screen and exports share it.
class ChartLines {
public:
    ChartLines();
    ~ChartLines();

    /// The points must lie inside `plot`, since SVG output does not clip.
    void paint(QPainter& painter, const QRectF& plot, const std::vector<ChartLine>& lines);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace latscope
