#pragma once

#include "core/metrics/reading.h"

#include <span>

namespace latscope {

/// The neighbouring series of one CPU, socket, channel or process.
struct UnitColumns {
    Series unit;
    std::vector<std::pair<Metric, std::size_t>> columns; ///< each metric, and its index among the series

    /// Null if the unit does not have the metric.
    [[nodiscard]] const Reading* find(Metric metric, const Interval& interval) const;
    [[nodiscard]] bool isOffline(const Interval& interval) const;
};

/// Groups sorted series by unit, keeping only `metrics` unless that is empty.
std::vector<UnitColumns> groupByUnit(std::span<const Series> series, std::span<const Metric> metrics = {});

/// The metrics that any of the units has, in their usual order.
std::vector<Metric> metricsOf(std::span<const UnitColumns> units);

/// Six significant figures without an exponent, the same in every locale.
void appendNumber(std::string& out, double value);

/// Seconds, to the microsecond.
void appendSeconds(std::string& out, Duration duration);

} // namespace latscope
