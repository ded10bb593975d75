#include "ui/tracks/heat_image.h"

#include "ui/tracks/line_plot.h"
#include "ui/tracks/track.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace latscope {
namespace {

/// Finds a value's place in a colour table without taking a logarithm for each cell: a positive float's leading bits
/// rise with it, so they index a table.
class ColorIndex {
public:
    ColorIndex(const Scale& scale, Unit unit)
        : low_(float(scale.low / displayValue(1, unit))), high_(float(scale.high / displayValue(1, unit))),
          perUnit_(255 / (high_ - low_)) {
        if (!scale.logarithmic)
            return;
        for (std::uint32_t key = keyOf(low_); key <= keyOf(high_); ++key) {
            const double share = scale.share(displayValue(std::bit_cast<float>(key << droppedBits), unit));
            table_.push_back(std::uint8_t(std::lround(255 * std::clamp(share, 0.0, 1.0))));
        }
    }

    std::uint8_t operator()(float value) const {
        if (!(value > low_))
            return 0;
        if (value >= high_)
            return 255;
        return table_.empty() ? std::uint8_t((value - low_) * perUnit_) : table_[keyOf(value) - keyOf(low_)];
    }

private:
    static constexpr int droppedBits = 14;
    static std::uint32_t keyOf(float value) { return std::bit_cast<std::uint32_t>(value) >> droppedBits; }

    float low_, high_, perUnit_;
    std::vector<std::uint8_t> table_;
};

/// The nearest of 1, 1.5, 2, 3, 4, 5, 6 or 8 times a power of ten, upwards or downwards.
double roundFigure(double value, bool up) {
    const double power = std::pow(10.0, std::floor(std::log10(value)));
    double below = power;
    for (const double factor : {1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0}) {
        if (factor * power >= value)
            return up ? factor * power : below;
        below = factor * power;
    }
    return below;
}

} // namespace

HeatValue::HeatValue(Metric metric, const HeatStyle& style)
    : lowIsBad_(metric == Metric::L1HitRate || metric == Metric::L2HitRate || metric == Metric::L3HitRate ||
                metric == Metric::Ipc || metric == Metric::Frequency),
      figure_(!style.worst ? &Cell::mean
              : lowIsBad_  ? &Cell::minimum
                           : &Cell::maximum) {}

std::optional<Scale> fitHeat(const Columns& columns, const HeatValue& value, Unit unit) {
    const std::size_t rows = columns.rows().size();
    std::vector<float> all;
    std::vector<float> ofRow;
    float coldestRow = std::numeric_limits<float>::max();
    float hottestRow = 0;
    const auto gather = [&](std::size_t stride) {
        for (std::size_t row = 0; row < rows; ++row) {
            ofRow.clear();
            for (std::size_t column = 0; column < columns.size(); column += stride)
                if (const Cell& cell = columns[column][row]; cell.hasValue())
                    ofRow.push_back(value.of(cell));
            all.insert(all.end(), ofRow.begin(), ofRow.end());
            if (ofRow.size() * stride * 4 <= columns.size())
                continue; // too seldom there to have a usual value
            const float median = quantileOf(ofRow, 0.5);
            coldestRow = std::min(coldestRow, median);
            hottestRow = std::max(hottestRow, median);
        }
    };
    const std::size_t stride = std::clamp<std::size_t>(rows * columns.size() / 4096, 1, columns.size() / 12 + 1);
    gather(stride);
    if (all.empty() && stride > 1)
        gather(1);
    if (all.empty())
        return std::nullopt;

    const double low = displayValue(std::min(quantileOf(all, 0.02), coldestRow), unit);
    const double high = displayValue(std::max(quantileOf(all, 0.98), hottestRow), unit);
    if (unit == Unit::Nanoseconds && low > 0) {
        // At least a doubling, so that noise does not fill the whole map of colours.
        const double bottom = roundFigure(low / 1.06, false);
        return Scale{bottom, roundFigure(std::max(1.15 * high, 2 * bottom), true), true};
    }
    if (unit == Unit::Share && high <= 100)
        return value.lowIsBad() ? niceScale(std::min(low, 90.0), 100) : niceScale(0, std::max(high, 10.0));
    return niceScale(0, high);
}

HeatImage::HeatImage(const HeatRows& rows, const Columns& columns, const Scale& scale, const PaintFrame& frame,
                     double height, double ratio, int from, int to)
    : rows_(rows), columns_(columns), frame_(frame), value_(rows.rows().front().series.metric, frame.heat),
      bands_(rows.bands(height, ratio)), image_(to - from, int(std::lround(height * ratio)), QImage::Format_RGB32) {
    const auto columnOf = [&](int pixel) {
        return columns.columnAt(frame.axis.range.from + frame.axis.span((pixel + 0.5) / ratio));
    };
    first_ = columnOf(from);
    count_ = columnOf(to - 1) - first_ + 1;
    for (int pixel = from; pixel < to; ++pixel)
        columnOfPixel_.push_back(std::uint32_t(columnOf(pixel) - first_));
    encode(scale);
    rasterize(ratio, from);
}

inline std::optional<float> HeatImage::worstOf(const HeatRows::Band& band, std::size_t column) const {
    std::optional<float> worst;
    const Cell* cells = columns_[column];
    for (std::size_t row = band.firstMeasured; row < band.endMeasured; ++row)
        if (cells[row].hasValue() && (!worst || value_.worse(value_.of(cells[row]), *worst)))
            worst = value_.of(cells[row]);
    return worst;
}

std::optional<float> HeatImage::heldValue(const HeatRows::Band& band, std::size_t column) const {
    const Duration earliest = columns_.timeOf(column).from - holdTime(rows_.rows().front().series.metric);
    while (column > 0 && columns_.timeOf(--column).to > earliest)
        if (const auto value = worstOf(band, column))
            return value;
    return std::nullopt;
}

HeatImage::Code HeatImage::blankCode(const HeatRows::Band& band, std::size_t column) const {
    const TimeRange time = columns_.timeOf(column);
    Blank blank = Blank::Nothing;
    for (std::size_t i = band.first; i < band.end; ++i) {
        const HeatRows::Row& row = rows_.rows()[i];
        const Cell cell = row.isMeasured ? columns_[column][row.place] : Cell();
        blank = std::max(blank, blankOf(cell, row.series, frame_.contents(), middleOf(time)));
    }
    return Code(firstBlank + raw(blank));
}

void HeatImage::encode(const Scale& scale) {
    const ColorIndex index(scale, infoOf(rows_.rows().front().series.metric).unit);
    const auto merged = [&](const HeatRows::Band& band, std::size_t column) -> Code {
        if (const auto value = worstOf(band, column))
            return index(*value);
        const Code code = blankCode(band, column);
        if (code == firstBlank + raw(Blank::NotCounted))
            if (const auto held = heldValue(band, column))
                return index(*held);
        blanks_.set(code - firstBlank);
        return code;
    };
    const std::size_t height = bands_.size();
    codes_.resize(height * count_);
    bool idle = false;
    for (std::size_t column = 0; column < count_; ++column) {
        const Cell* cells = columns_[first_ + column];
        Code* code = &codes_[column];
        for (const HeatRows::Band& band : bands_) {
            // Nearly all of a large map is one of the first two cases.
            const Cell* only = band.endMeasured == band.firstMeasured + 1 ? &cells[band.firstMeasured] : nullptr;
            if (only && only->hasValue()) {
                *code = index(value_.of(*only));
            } else if (only && only->gap == Gap::LowTraffic) {
                *code = firstBlank + raw(Blank::Idle);
                idle = true;
            } else {
                *code = merged(band, first_ + column);
            }
            code += count_;
        }
    }
    if (idle)
        blanks_.set(raw(Blank::Idle));
}

void HeatImage::rasterize(double ratio, int from) {
    const ColorTable& colors = colorsOf(frame_.heat.map);
    std::array<std::array<QRgb, patternSide * patternSide>, blankCount> patterns{};
    for (std::size_t blank = 0; blank < blankCount; ++blank)
        if (blanks_.test(blank))
            std::memcpy(patterns[blank].data(), patternOf(Blank(blank), frame_.theme).constBits(),
                        sizeof patterns[blank]);
    const int zoom = std::max(1, int(std::lround(ratio)));
    std::vector<std::uint8_t> patternColumn(columnOfPixel_.size());
    for (std::size_t x = 0; x < patternColumn.size(); ++x)
        patternColumn[x] = std::uint8_t((from + int(x)) / zoom % patternSide);
    const int width = image_.width();
    const auto lineAt = [&](int y) { return reinterpret_cast<QRgb*>(image_.scanLine(y)); };

    int y = 0;
    for (std::size_t band = 0; band < bands_.size(); ++band) {
        for (; y < bands_[band].top; ++y)
            std::fill_n(lineAt(y), width, frame_.theme.background.rgb());
        const Code* codes = &codes_[band * count_];
        bool patterned = false;
        for (y = bands_[band].top; y < bands_[band].bottom; ++y) {
            QRgb* line = lineAt(y);
            if (y > bands_[band].top && !patterned) {
                std::copy_n(lineAt(y - 1), width, line);
                continue;
            }
            const int patternRow = y / zoom % patternSide * patternSide;
            for (int x = 0; x < width; ++x) {
                const Code code = codes[columnOfPixel_[x]];
                if (code < firstBlank) {
                    line[x] = colors[code];
                    continue;
                }
                patterned = true;
                line[x] = patterns[code - firstBlank][patternRow + patternColumn[x]];
            }
        }
    }
    for (; y < image_.height(); ++y)
        std::fill_n(lineAt(y), width, frame_.theme.background.rgb());
}

} // namespace latscope
