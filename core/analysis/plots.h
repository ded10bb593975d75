#pragma once

#include "core/history/history.h"

namespace latscope {

struct Histogram {
    std::vector<double> edges;         ///< one more than the bins; empty if no interval has a value
    std::vector<std::uint64_t> counts; ///< of intervals, each series counted apart
    bool logarithmic = false;          ///< the edges rise by a factor, as the values span more than a decade or two
};

/// The values of `series`, which share a metric, from their minimum to their maximum.
Result<Histogram> histogramOf(History& history, std::span<const Series> series, TimeRange range, std::size_t bins,
                              const Progress& progress = {});

struct ScatterPoint {
    float x = 0;
    float y = 0;
    std::uint32_t count = 0; ///< the intervals that it stands for
};

/// One series against another, such as a socket's latency against its bandwidth. Intervals that fall in one cell of a
/// 256 by 256 lattice become one point, so the size is bounded and no outlier is lost.
Result<std::vector<ScatterPoint>> scatterOf(History& history, const Series& x, const Series& y, TimeRange range,
                                            const Progress& progress = {});

} // namespace latscope
