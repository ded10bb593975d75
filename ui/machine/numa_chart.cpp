#include "core/bench/wording.h"
#include "ui/machine/charts.h"
#include "ui/theme/color_map.h"
#include "ui/theme/wording.h"

namespace latscope::bench {
namespace {

struct NumaFigure {
    const char* title;
    const char* unit;
    std::optional<Estimate> NumaPath::*member;
};
constexpr std::array numaFigures{NumaFigure{"Idle latency", "ns", &NumaPath::latencyNs},
                                 NumaFigure{"Read bandwidth", "GB/s", &NumaPath::readGbps}};

Hit describePath(const NumaPath& path, const Machine& machine, const QRectF& mark) {
    QStringList lines;
    if (path.latencyNs)
        lines << estimateText(*path.latencyNs, "ns");
    if (path.readGbps)
        lines << estimateText(*path.readGbps, "GB/s") + QString(", CPUs reading: %1").arg(path.threads);
    if (!path.reason.empty())
        lines << asSentence(path.reason);
    if (path.latencyNs)
        lines << (path.verified ? "Every page was on its node." : "The kernel would not say where the pages were.");
    return {mark, QString("Node %1's CPUs to %2").arg(raw(path.cpuNode)).arg(toQt(titleOf(path.memoryNode, machine))),
            lines.join('\n')};
}

HitTest paintOnlyPath(const Canvas& canvas, const NumaPath& path) {
    for (std::size_t side = 0; side < numaFigures.size(); ++side) {
        const NumaFigure& figure = numaFigures[side];
        const auto& value = path.*figure.member;
        const QString by =
            side == 1 && path.threads > 1 ? QString(", from %1 CPUs").arg(path.threads) : ", from one CPU";
        paintFigureTile(canvas, side, figure.title, value ? figureText(value->value, figure.unit) : "–",
                        value ? toQt(formatSpread(*value)) + by : asSentence(path.reason));
    }
    return [hit = describePath(path, canvas.machine, {}), area = canvas.area](const QPointF& pointer) {
        return area.contains(pointer) ? std::optional(hit) : std::nullopt;
    };
}

CellGrid paintFigureGrid(const Canvas& canvas, const NumaMatrix& matrix, const NumaFigure& figure, const QRectF& half) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    CellGrid grid{.valueAt = [&matrix, member = figure.member](std::size_t row, std::size_t column) {
        return matrix.at(row, column).*member;
    }};
    for (const NodeId node : matrix.cpuNodes)
        grid.rows << QString::number(raw(node));
    grid.box = half.adjusted(line, 2 * line, 0, 0).toRect();
    const double columnWidth = grid.box.width() / double(matrix.memoryNodes.size());
    for (const NodeId node : matrix.memoryNodes) {
        const QString title = toQt(titleOf(node, canvas.machine));
        const QString brief = title.section(' ', 1).remove('(').remove(')');
        const auto fits = [&](const QString& text) { return textWidth(text, theme.caption) + 4 < columnWidth; };
        grid.columns << (fits(brief) ? brief : QString::number(raw(node)));
    }
    grid.box.setHeight(std::min(grid.box.height(), columnWidth * double(grid.rows.size())));
    grid.fitScale();
    grid.paint(canvas);

    QRectF heading(grid.box.left(), half.top(), grid.box.width(), line);
    drawLabel(canvas.painter, heading, figure.title, theme.caption, theme.text);
    heading.setLeft(heading.left() + textWidth(numaFigures[1].title, theme.caption) + 2 * spacing);
    heading.setLeft(std::max(heading.left(), heading.right() - 12 * line));
    paintColorBar(canvas.painter, heading, {.scale = grid.scale, .unit = figure.unit}, theme);
    return grid;
}

} // namespace

HitTest paintChart(const Canvas& canvas, const NumaMatrix& matrix) {
    if (matrix.paths.size() == 1)
        return paintOnlyPath(canvas, matrix.paths.front());
    drawLabel(canvas.painter, canvas.legend, "Rows are CPUs, columns are memory", canvas.theme.caption,
              canvas.theme.secondaryText, Qt::AlignRight);
    std::array<CellGrid, numaFigures.size()> grids;
    for (std::size_t side = 0; side < grids.size(); ++side)
        grids[side] = paintFigureGrid(canvas, matrix, numaFigures[side], halfOf(canvas.area, side));
    return [grids, &matrix, &machine = canvas.machine](const QPointF& pointer) -> std::optional<Hit> {
        for (const CellGrid& grid : grids)
            if (const auto cell = grid.cellAt(pointer))
                return describePath(matrix.at(cell->first, cell->second), machine,
                                    grid.cellBox(cell->first, cell->second));
        return std::nullopt;
    };
}

} // namespace latscope::bench
