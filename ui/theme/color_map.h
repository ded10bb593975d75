#pragma once

#include "ui/theme/axis.h"

#include <array>

namespace latscope {

/// Maps whose lightness rises evenly, so that they read in grey and under colour blindness.
enum class ColorMap : std::uint8_t { Viridis, Cividis };
constexpr auto namesOf(ColorMap) {
    return names("viridis", "cividis");
}

using ColorTable = std::array<QRgb, 256>;
const ColorTable& colorsOf(ColorMap map);

/// Shares outside 0 to 1 get the colour of the nearer end.
inline QRgb colorAt(const ColorTable& colors, double share) {
    return colors[std::size_t(qRound(255 * (share > 0 ? std::min(share, 1.0) : 0)))];
}

struct ColorBar {
    ColorMap map = ColorMap::Viridis;
    Scale scale;
    QString unit;
    std::vector<Tick> marks; ///< yardsticks such as "L3"; those outside the scale are left out
};

/// A horizontal bar with its ends labelled on either side, all inside `box`, which is one or two lines high.
/// With two lines, ticks stand under the bar.
void paintColorBar(QPainter& painter, const QRectF& box, const ColorBar& bar, const Theme& theme);

} // namespace latscope
