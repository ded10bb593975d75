#include "core/base/text.h"
#include "core/bench/wording.h"
#include "ui/machine/charts.h"
#include "ui/theme/color_map.h"
#include "ui/theme/wording.h"

#include <QPainter>

namespace latscope::bench {
namespace {

/// The median and range of each kind of pair, over the colour bar.
void paintPairClasses(const Canvas& canvas, const CoreToCore& matrix, const Scale& scale, const QRectF& area) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    const auto classes = classifyPairs(matrix, canvas.machine);
    const double height = std::min(1.7 * line, (area.height() - 2.4 * line) / 4);
    QRectF row(area.left(), area.top(), area.width(), height);
    for (const PairClass& each : classes) {
        canvas.painter.fillRect(QRectF(row.left(), row.center().y() - 5, 10, 10).toRect(),
                                QColor(colorAt(colorsOf(ColorMap::Viridis), scale.share(each.medianNs))));
        const double rangeWidth = area.width() > 14 * line ? 4.6 * line : 0;
        drawLabel(canvas.painter, row.adjusted(10 + spacing, 0, 0, 0), toQt(titleOf(each.kinship)), theme.body,
                  theme.text);
        drawLabel(canvas.painter, row.adjusted(0, 0, -rangeWidth, 0), figureText(each.medianNs, "ns"), theme.strong,
                  theme.text, Qt::AlignRight);
        if (rangeWidth > 0)
            drawLabel(canvas.painter, row,
                      each.pairs == 1 ? "1 pair"
                                      : toQt(formatFigure(each.leastNs) + " to " + formatFigure(each.mostNs)),
                      theme.caption, theme.secondaryText, Qt::AlignRight);
        drawHairline(canvas.painter, row.bottomLeft(), row.bottomRight(), theme.grid);
        row.translate(0, height);
    }
    if (!classes.empty())
        paintColorBar(canvas.painter, {area.left(), row.top() + spacing, area.width(), 2 * line},
                      {.scale = scale, .unit = "ns"}, theme);
}

} // namespace

HitTest paintChart(const Canvas& canvas, const CoreToCore& matrix) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    if (std::ranges::all_of(matrix.oneWayNs, std::logical_not())) {
        drawLabel(canvas.painter, canvas.area,
                  matrix.cpus.empty() ? "This needs two CPUs."
                                      : "No pair could be timed. Try again when the machine is idle.",
                  theme.body, theme.secondaryText, Qt::AlignHCenter);
        return {};
    }
    if (const auto only = matrix.cpus.size() == 2 ? matrix.between(0, 1) : std::nullopt) {
        const auto cpus = cpusOf(matrix, canvas.machine);
        paintFigureTile(canvas, 0, "One way", figureText(only->value, "ns"),
                        QString("%1, between CPUs %2 and %3")
                            .arg(toQt(formatSpread(*only)))
                            .arg(raw(cpus[0].id))
                            .arg(raw(cpus[1].id)));
        paintFigureTile(canvas, 1, "Round trip", figureText(2 * only->value, "ns"),
                        toQt(titleOf(kinshipOf(cpus[0], cpus[1]))));
        return {};
    }
    CellGrid grid{.valueAt = [&matrix](std::size_t row, std::size_t column) { return matrix.between(row, column); }};
    for (const CpuId cpu : matrix.cpus)
        grid.rows << QString::number(raw(cpu));
    grid.columns = grid.rows;
    const QRectF room = canvas.area.adjusted(1.6 * line, line, 0, 0);
    const double side = std::min(room.height(), room.width() - 13 * line);
    // Wider than high where that leaves room for the figures.
    const double width = std::min(2.0 * line * double(matrix.cpus.size()), room.width() - 17 * line);
    const bool legible = side >= 0.7 * line * double(matrix.cpus.size());
    grid.box = QRectF(room.topLeft(), QSizeF(legible ? std::max(side, width) : side, side)).toRect();
    grid.fitScale();
    grid.paint(canvas);

    QRectF beside(QPointF(grid.box.right() + 2 * line, room.top()), room.bottomRight());
    beside.setWidth(std::min(beside.width(), 20 * line));
    paintPairClasses(canvas, matrix, grid.scale, beside);
    drawLabel(canvas.painter, canvas.legend, "One way, with CPUs in topology order", theme.caption, theme.secondaryText,
              Qt::AlignRight);

    return [grid, &matrix, cpus = cpusOf(matrix, canvas.machine)](const QPointF& pointer) -> std::optional<Hit> {
        const auto cell = grid.cellAt(pointer);
        if (!cell || cell->first == cell->second)
            return std::nullopt;
        const auto [row, column] = *cell;
        const auto latency = matrix.between(row, column);
        return Hit{grid.cellBox(row, column),
                   QString("CPUs %1 and %2").arg(raw(cpus[row].id)).arg(raw(cpus[column].id)),
                   (latency ? estimateText(*latency, "ns") + " one way" : "The two threads too seldom ran at once") +
                       '\n' + toQt(titleOf(kinshipOf(cpus[row], cpus[column])))};
    };
}

} // namespace latscope::bench
