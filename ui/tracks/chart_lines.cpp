#include "ui/tracks/chart_lines.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QPainter>
#include <QValueAxis>

namespace latscope {

struct ChartLines::State {
    QGraphicsScene scene;
    QChart* chart = new QChart; ///< the scene owns it, and it owns the rest
    QValueAxis* across = new QValueAxis;
    QValueAxis* down = new QValueAxis;
    std::vector<QLineSeries*> series; ///< kept between frames, since adding one is slow
    QRectF area;

    State() {
        scene.setItemIndexMethod(QGraphicsScene::NoIndex);
        scene.addItem(chart);
        chart->legend()->hide();
        chart->setBackgroundVisible(false);
        chart->setMargins({});
        chart->layout()->setContentsMargins(0, 0, 0, 0);
        // Labels and grids are drawn with those of the heat maps, so the axes only map.
        across->setVisible(false);
        down->setVisible(false);
        chart->addAxis(across, Qt::AlignBottom);
        chart->addAxis(down, Qt::AlignLeft);
        down->setReverse(true);
    }

    void place(const QRectF& target) {
        if (std::exchange(area, target) == target)
            return;
        for (QLineSeries* line : series)
            line->clear(); // or each change below would lay it out again
        chart->resize(target.size());
        chart->setPlotArea({QPointF(), target.size()});
        chart->layout()->activate();
        across->setRange(target.left(), target.right());
        down->setRange(target.top(), target.bottom());
    }

    void addSeries() {
        auto* line = series.emplace_back(new QLineSeries);
        chart->addSeries(line);
        line->attachAxis(across);
        line->attachAxis(down);
    }
};

ChartLines::ChartLines() = default;
ChartLines::~ChartLines() = default;

void ChartLines::paint(QPainter& painter, const QRectF& plot, const std::vector<ChartLine>& lines) {
    if (lines.empty())
        return;
    if (!state_)
        state_ = std::make_unique<State>();
    State& state = *state_;
    if (state.series.size() < lines.size())
        state.area = {}; // a new series gets its size, and may reset the ranges
    while (state.series.size() < lines.size())
        state.addSeries();
    const QRectF area = plot.adjusted(-2, -2, 2, 2); // a line along an edge keeps its whole width
    state.place(area);

    for (std::size_t i = 0; i < state.series.size(); ++i) {
        QLineSeries& series = *state.series[i];
        if (i < lines.size()) {
            series.replace(lines[i].points);
            series.setPen(
                QPen(lines[i].color, 1.5, lines[i].dashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
        } else if (series.count() != 0) {
            series.clear();
        }
    }
    painter.save();
    painter.setBrush(Qt::NoBrush); // Qt Charts draws a dashed line as a path, which the brush would fill
    painter.setRenderHint(QPainter::Antialiasing);
    state.scene.render(&painter, area, {QPointF(), area.size()}, Qt::IgnoreAspectRatio);
    painter.restore();
}

} // namespace latscope
