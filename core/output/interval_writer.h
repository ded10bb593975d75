#pragma once

#include "core/metrics/reading.h"
#include "core/plan/plan.h"

#include <memory>

namespace latscope {

enum class Format : std::uint8_t { Table, Csv, Json };
constexpr auto namesOf(Format) {
    return names("table", "csv", "json");
}

/// Appends intervals to a string, as `stat` and `export` print them.
class IntervalWriter {
public:
    virtual ~IntervalWriter() = default;

    /// The intervals that follow have these series.
    virtual void start(const Plan& plan, const std::vector<Series>& series, std::string& out) = 0;
    virtual void write(const Interval& interval, std::string& out) = 0;
};

// `metrics` limits and orders the output. If it is empty, JSON has every metric and CSV those of the first plan.
std::unique_ptr<IntervalWriter> makeCsvWriter(std::vector<Metric> metrics = {});
std::unique_ptr<IntervalWriter> makeJsonWriter(std::vector<Metric> metrics = {});
/// Columns that do not fit `width` characters continue in a further table.
std::unique_ptr<IntervalWriter> makeTableWriter(std::size_t width);

} // namespace latscope
