#include "core/base/text.h"
#include "ui/machine/charts.h"
#include "ui/theme/color_map.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <bit>
#include <cmath>

namespace latscope::bench {
namespace {

/// Labels every row and column, or every 2nd, 4th and so on where they would collide.
void paintGridLabels(const Canvas& canvas, const CellGrid& grid) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    const QSizeF cell = grid.cellBox(0, 0).size();
    const auto every = [](double needed, double given) {
        return std::bit_ceil(std::size_t(std::ceil(needed / given)));
    };
    for (std::size_t row = 0; std::ssize(grid.rows) > qsizetype(row); row += every(0.7 * line, cell.height()))
        drawLabel(canvas.painter, {grid.box.left() - 3 * line, grid.cellBox(row, 0).top(), 3 * line - 5, cell.height()},
                  grid.rows[qsizetype(row)], theme.caption, theme.secondaryText, Qt::AlignRight);
    double widest = 1;
    for (const QString& label : grid.columns)
        widest = std::max(widest, textWidth(label, theme.caption));
    for (std::size_t column = 0; std::ssize(grid.columns) > qsizetype(column);
         column += every(widest + 4, cell.width()))
        drawLabel(canvas.painter,
                  {grid.cellBox(0, column).center().x() - widest, grid.box.top() - line, 2 * widest, line},
                  grid.columns[qsizetype(column)], theme.caption, theme.secondaryText, Qt::AlignHCenter);
}

void paintGridValues(const Canvas& canvas, const CellGrid& grid, const QImage& colors) {
    const Theme& theme = canvas.theme;
    const bool roomy = grid.cellBox(0, 0).height() > 2 * theme.line();
    for (int row = 0; row < colors.height(); ++row)
        for (int column = 0; column < colors.width(); ++column) {
            const QRectF cell = grid.cellBox(std::size_t(row), std::size_t(column));
            const auto value = grid.valueAt(std::size_t(row), std::size_t(column));
            const QColor fill = colors.pixel(column, row);
            canvas.painter.fillRect(cell.toRect().adjusted(0, 0, -1, -1), fill);
            drawLabel(canvas.painter, cell.adjusted(-2, 0, 1, -1), value ? toQt(formatFigure(value->value)) : "–",
                      roomy ? theme.strong : theme.caption, value ? textColorOn(fill) : theme.secondaryText,
                      Qt::AlignHCenter);
        }
}

} // namespace

QRectF halfOf(const QRectF& area, std::size_t side) {
    const double width = area.width() / 2 - spacing;
    return {side == 0 ? area.left() : area.right() - width, area.top(), width, area.height()};
}

void paintFigureTile(const Canvas& canvas, std::size_t side, const QString& title, const QString& figure,
                     const QString& detail) {
    const Theme& theme = canvas.theme;
    const double line = theme.line();
    const QRectF tile = halfOf(canvas.area, side).adjusted(0, spacing / 2.0, 0, -spacing / 2.0);
    canvas.painter.save();
    canvas.painter.setRenderHint(QPainter::Antialiasing);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(theme.surface);
    canvas.painter.drawRoundedRect(tile, 6, 6);
    canvas.painter.restore();

    const auto write = [&](double lines, const QString& text, const QFont& font, const QColor& color) {
        drawLabel(canvas.painter, {tile.left(), tile.center().y() + (lines - 0.5) * line, tile.width(), line}, text,
                  font, color, Qt::AlignHCenter);
    };
    write(-1.6, title, theme.body, theme.secondaryText);
    write(0, figure, theme.figure, theme.text);
    write(1.6, detail, theme.caption, theme.secondaryText);
}

void CellGrid::fitScale() {
    double least = HUGE_VAL;
    double most = 0;
    for (std::size_t row = 0; row < std::size_t(rows.size()); ++row)
        for (std::size_t column = 0; column < std::size_t(columns.size()); ++column)
            if (const auto value = valueAt(row, column)) {
                least = std::min(least, value->value);
                most = std::max(most, value->value);
            }
    scale = most > 1.3 * least ? niceScale(least, most, 8) : niceScale(0, 1.5 * most);
}

void CellGrid::paint(const Canvas& canvas) const {
    if (box.isEmpty())
        return;
    const Theme& theme = canvas.theme;
    const ColorTable& table = colorsOf(ColorMap::Viridis);
    const QRgb absent = theme.tint(theme.text, 0.08).rgb();
    QImage colors(int(columns.size()), int(rows.size()), QImage::Format_RGB32);
    for (int row = 0; row < colors.height(); ++row)
        for (int column = 0; column < colors.width(); ++column) {
            const auto value = valueAt(std::size_t(row), std::size_t(column));
            colors.setPixel(column, row, value ? colorAt(table, scale.share(value->value)) : absent);
        }

    const QSizeF cell = cellBox(0, 0).size();
    if (cell.width() >= textWidth("88.8", theme.caption) + 1 && cell.height() >= theme.caption.pixelSize() + 1) {
        paintGridValues(canvas, *this, colors);
    } else {
        canvas.painter.save();
        // With less than a pixel each, cells are blended rather than dropped.
        canvas.painter.setRenderHint(QPainter::SmoothPixmapTransform,
                                     cell.width() * canvas.painter.device()->devicePixelRatioF() < 1);
        canvas.painter.drawImage(box, colors);
        canvas.painter.restore();
    }
    paintGridLabels(canvas, *this);
}

QRectF CellGrid::cellBox(std::size_t row, std::size_t column) const {
    const QSizeF cell(box.width() / double(columns.size()), box.height() / double(rows.size()));
    return {box.topLeft() + QPointF(double(column) * cell.width(), double(row) * cell.height()), cell};
}

std::optional<std::pair<std::size_t, std::size_t>> CellGrid::cellAt(const QPointF& point) const {
    const double down = (point.y() - box.top()) / box.height();
    const double along = (point.x() - box.left()) / box.width();
    if (box.isEmpty() || down < 0 || down >= 1 || along < 0 || along >= 1)
        return std::nullopt;
    return std::pair(std::size_t(down * double(rows.size())), std::size_t(along * double(columns.size())));
}

} // namespace latscope::bench
