#include "core/analysis/plots.h"

#include <cmath>

namespace latscope {
namespace {

/// Equal steps from the least value of some series to their greatest.
struct Steps {
    double low = 0;
    double high = 0;
    std::size_t count = 0; ///< 0 if there is no value

    [[nodiscard]] std::size_t of(double value) const {
        const double step = high > low ? (value - low) / (high - low) * double(count) : 0;
        return std::size_t(std::clamp(step, 0.0, double(count - 1)));
    }
};

Result<Steps> stepsOver(History& history, std::span<const Series> series, TimeRange range, std::size_t count) {
    if (series.empty())
        return Steps();
    const auto grid = history.query({series[0].metric, series[0].scope, range, 1, {series.begin(), series.end()}});
    LATSCOPE_TRY(grid);
    Cell all;
    for (const Cell& cell : grid->cells)
        all.merge(cell);
    return Steps{all.minimum, all.maximum, all.hasValue() ? count : 0};
}

} // namespace

Result<Histogram> histogramOf(History& history, std::span<const Series> series, TimeRange range, std::size_t bins,
                              const Progress& progress) {
    constexpr double widestLinear = 30;
    auto steps = stepsOver(history, series, range, bins);
    LATSCOPE_TRY(steps);
    Histogram histogram;
    if (steps->count == 0)
        return histogram;
    const bool logarithmic = histogram.logarithmic = steps->low > 0 && steps->high > widestLinear * steps->low;
    if (logarithmic) {
        *steps = {std::log(steps->low), std::log(steps->high), bins};
    } else if (steps->high == steps->low) {
        const double room = steps->low == 0 ? 1 : std::abs(steps->low) / 20;
        *steps = {steps->low == 0 ? 0 : steps->low - room, steps->high + room, bins};
    }
    for (std::size_t edge = 0; edge <= bins; ++edge) {
        const double position = std::lerp(steps->low, steps->high, double(edge) / double(bins));
        histogram.edges.push_back(logarithmic ? std::exp(position) : position);
    }
    histogram.counts.resize(bins);
    const auto add = [&](TimeRange, std::uint32_t, std::span<const Cell> cells) {
        for (const Cell& cell : cells)
            if (cell.hasValue())
                ++histogram.counts[steps->of(logarithmic ? std::log(std::max(cell.mean, 1e-30F)) : cell.mean)];
    };
    LATSCOPE_TRY(history.scan(series, range, add, progress));
    return histogram;
}

Result<std::vector<ScatterPoint>> scatterOf(History& history, const Series& x, const Series& y, TimeRange range,
                                            const Progress& progress) {
    constexpr std::size_t side = 256;
    const auto across = stepsOver(history, {&x, 1}, range, side);
    LATSCOPE_TRY(across);
    const auto up = stepsOver(history, {&y, 1}, range, side);
    LATSCOPE_TRY(up);
    std::vector<ScatterPoint> points;
    if (across->count == 0 || up->count == 0)
        return points;
    points.resize(side * side);
    const auto add = [&](TimeRange, std::uint32_t, std::span<const Cell> cells) {
        if (!cells[0].hasValue() || !cells[1].hasValue())
            return;
        ScatterPoint& point = points[across->of(cells[0].mean) * side + up->of(cells[1].mean)];
        ++point.count;
        point.x += (cells[0].mean - point.x) / float(point.count);
        point.y += (cells[1].mean - point.y) / float(point.count);
    };
    LATSCOPE_TRY(history.scan(std::array{x, y}, range, add, progress));
    std::erase_if(points, [](const ScatterPoint& point) { return point.count == 0; });
    return points;
}

} // namespace latscope
