#pragma once

#include "ui/tracks/absence.h"
#include "ui/tracks/columns.h"
#include "ui/tracks/heat_rows.h"

#include <bitset>

namespace latscope {

/// Picks the one figure of a cell that a heat map colours, and ranks such figures.
class HeatValue {
public:
    HeatValue(Metric metric, const HeatStyle& style);

    [[nodiscard]] float of(const Cell& cell) const { return cell.*figure_; }
    [[nodiscard]] bool worse(float a, float b) const { return lowIsBad_ ? a < b : a > b; }
    [[nodiscard]] bool lowIsBad() const { return lowIsBad_; }

private:
    bool lowIsBad_;
    float Cell::*figure_;
};

/// A scale on which the usual values, and every row that is always hot, have their own colours; outliers share the
/// last. Nothing if there is no value.
std::optional<Scale> fitHeat(const Columns& columns, const HeatValue& value, Unit unit);

/// The pixels of a heat map.
class HeatImage {
public:
    /// Renders the device pixels from `from` to `to`, counted from the plot's left edge, over the plot's height.
    HeatImage(const HeatRows& rows, const Columns& columns, const Scale& scale, const PaintFrame& frame, double height,
              double ratio, int from, int to);

    [[nodiscard]] const QImage& image() const { return image_; }
    /// The kinds of blank in it.
    [[nodiscard]] std::bitset<blankCount> blanks() const { return blanks_; }

private:
    /// An index into the colour table, or past it a Blank.
    using Code = std::uint16_t;
    static constexpr Code firstBlank = 256;

    void encode(const Scale& scale);
    [[nodiscard]] Code blankCode(const HeatRows::Band& band, std::size_t column) const;
    [[nodiscard]] std::optional<float> worstOf(const HeatRows::Band& band, std::size_t column) const;
    [[nodiscard]] std::optional<float> heldValue(const HeatRows::Band& band, std::size_t column) const;
    void rasterize(double ratio, int from);

    const HeatRows& rows_;
    const Columns& columns_;
    const PaintFrame& frame_;
    HeatValue value_;
    std::vector<HeatRows::Band> bands_;
    std::vector<std::uint32_t> columnOfPixel_; ///< counted from first_
    std::size_t first_ = 0;
    std::size_t count_ = 0;
    std::vector<Code> codes_; ///< band after band
    std::bitset<blankCount> blanks_;
    QImage image_;
};

} // namespace latscope
