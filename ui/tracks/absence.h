#pragma once

#include "ui/tracks/paint_frame.h"

#include <QImage>

namespace latscope {

/// The ways in which a place can lack a value. Each has a look of its own, unlike any colour of a map.
enum class Blank : std::uint8_t {
    Nothing, ///< no capture was running
    Unsupported,
    Offline,
    NotCounted,
    Idle,
    Lost, ///< a mark over values that span missed samples
};
inline constexpr std::size_t blankCount = std::size_t(Blank::Lost) + 1;

/// Why `cell` of `series`, at `time`, has no value.
Blank blankOf(const Cell& cell, const Series& series, const Contents& contents, Duration time);

/// A word or two, for a key or a tile.
QString labelOf(Blank blank);

/// The value with its unit, and its range if it merges several; or a sentence on why there is none.
QString describeCell(const Cell& cell, const Series& series, const Contents& contents, Duration time);

inline constexpr int patternSide = 8;
/// A square of `patternSide` pixels that tiles.
QImage patternOf(Blank blank, const Theme& theme);
/// Covers `box` with that pattern, on any kind of device.
void fillBlank(QPainter& painter, const QRectF& box, Blank blank, const Theme& theme);

} // namespace latscope
