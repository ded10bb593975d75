#include "ui/theme/color_map.h"

#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

using ColorStops = std::array<QRgb, 11>;

// Tenths of the public-domain viridis map, and of Nuñez, Anderton and Renslow's cividis.
constexpr ColorStops viridisStops{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c,
                                  0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725};
constexpr ColorStops cividisStops{0x00224e, 0x083370, 0x35456c, 0x4f576c, 0x666970, 0x7d7c78,
                                  0x948e77, 0xaea371, 0xc8b866, 0xe5cf52, 0xfee838};

ColorTable interpolateStops(const ColorStops& stops) {
    ColorTable table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const double position = double(i * (stops.size() - 1)) / double(table.size() - 1);
        const auto below = std::min(std::size_t(position), stops.size() - 2);
        const auto mix = [&](int (*channel)(QRgb)) {
            return qRound(std::lerp(channel(stops[below]), channel(stops[below + 1]), position - double(below)));
        };
        table[i] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
    }
    return table;
}

QString endLabel(double value) {
    return value >= 1e4 ? QString::number(value / (value >= 1e6 ? 1e6 : 1e3), 'g', 3) + (value >= 1e6 ? "M" : "k")
                        : QString::number(value, 'g', 4);
}

/// Each is a notch and a name on the bar itself, so that it takes no room from the numbers.
void paintBarMarks(QPainter& painter, const QRectF& strip, const ColorBar& bar, const Theme& theme) {
    double free = strip.left();
    for (const Tick& mark : bar.marks) {
        const double share = bar.scale.share(mark.value);
        const double x = bar.scale.x(mark.value, strip);
        if (share < 0 || share > 1 || x < free)
            continue;
        const double width = textWidth(mark.label, theme.caption);
        const bool after = x + width + 4 < strip.right();
        const QRectF box(after ? x + 3 : x - width - 2, strip.top(), width, strip.height());
        const QColor ink = textColorOn(colorAt(colorsOf(bar.map), (box.center().x() - strip.left()) / strip.width()));
        drawHairline(painter, {x, strip.top()}, {x, strip.bottom()}, ink);
        if (box.left() >= free)
            drawLabel(painter, box, mark.label, theme.caption, ink);
        free = std::max(x, box.right());
    }
}

} // namespace

const ColorTable& colorsOf(ColorMap map) {
    static const std::array tables{interpolateStops(viridisStops), interpolateStops(cividisStops)};
    return tables.at(std::size_t(map));
}

void paintColorBar(QPainter& painter, const QRectF& box, const ColorBar& bar, const Theme& theme) {
    const double line = theme.line();
    const bool tall = box.height() >= 1.8 * line;
    const QRectF row(box.left(), box.top(), box.width(), tall ? line : box.height());
    const QString low = endLabel(bar.scale.low);
    const QString high = (endLabel(bar.scale.high) + ' ' + bar.unit).trimmed();
    const double inset = (row.height() - theme.caption.pixelSize() - 2) / 2;
    const QRectF strip =
        row.adjusted(textWidth(low, theme.caption) + 6, inset, -textWidth(high, theme.caption) - 6, -inset).toRect();

    QLinearGradient gradient(strip.topLeft(), strip.topRight());
    for (int tenth = 0; tenth <= 10; ++tenth)
        gradient.setColorAt(tenth / 10.0, colorAt(colorsOf(bar.map), tenth / 10.0));
    painter.fillRect(strip, gradient);
    drawLabel(painter, row, low, theme.caption, theme.secondaryText);
    drawLabel(painter, row, high, theme.caption, theme.secondaryText, Qt::AlignRight);
    paintBarMarks(painter, strip, bar, theme);
    if (!tall)
        return;
    for (const Tick& tick : ticksOf(bar.scale, int(strip.width() / (2.5 * line)))) {
        const double x = bar.scale.x(tick.value, strip);
        if (x < strip.left() + 1 || x > strip.right() - 1)
            continue;
        drawHairline(painter, {x, strip.bottom()}, {x, strip.bottom() + 3}, theme.secondaryText);
        drawLabel(painter, {x - 2 * line, strip.bottom() + 2, 4 * line, line}, tick.label, theme.caption,
                  theme.secondaryText, Qt::AlignHCenter);
    }
}

} // namespace latscope
