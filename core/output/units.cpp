#include "core/output/units.h"

#include <charconv>
#include <cmath>
#include <set>

namespace latscope {
namespace {

/// Writes `scaled` / 10^decimals without trailing zeros. Integer arithmetic is several times faster than printf's.
void appendFixed(std::string& out, std::uint64_t scaled, std::size_t decimals) {
    for (; decimals > 0 && scaled % 10 == 0; --decimals)
        scaled /= 10;
    std::array<char, 20> buffer{};
    const std::string_view digits(buffer.data(),
                                  std::to_chars(buffer.data(), buffer.data() + buffer.size(), scaled).ptr);
    const auto whole = digits.size() - std::min(decimals, digits.size());
    out.append(whole == 0 ? "0" : digits.substr(0, whole));
    if (decimals > 0)
        out.append(1, '.').append(decimals - (digits.size() - whole), '0').append(digits.substr(whole));
}

} // namespace

const Reading* UnitColumns::find(Metric metric, const Interval& interval) const {
    for (const auto& [candidate, index] : columns)
        if (candidate == metric)
            return &interval.readings[index];
    return nullptr;
}

bool UnitColumns::isOffline(const Interval& interval) const {
    // The probe cannot tell an offline CPU from one that it has not sampled, so only counters say so.
    bool offline = false;
    for (const auto& [metric, index] : columns) {
        if (interval.readings[index].hasValue())
            return false;
        offline |= interval.readings[index].gap == Gap::Offline;
    }
    return offline;
}

std::vector<UnitColumns> groupByUnit(std::span<const Series> series, std::span<const Metric> metrics) {
    std::vector<UnitColumns> units;
    for (std::size_t i = 0; i < series.size(); ++i) {
        if (!metrics.empty() && std::ranges::count(metrics, series[i].metric) == 0)
            continue;
        if (units.empty() || !units.back().unit.sameUnit(series[i]))
            units.push_back({series[i]});
        units.back().columns.emplace_back(series[i].metric, i);
    }
    return units;
}

std::vector<Metric> metricsOf(std::span<const UnitColumns> units) {
    std::set<Metric> metrics;
    for (const UnitColumns& unit : units)
        for (const auto& column : unit.columns)
            metrics.insert(column.first);
    return {metrics.begin(), metrics.end()};
}

void appendNumber(std::string& out, double value) {
    if (!(std::abs(value) < 1e18)) {
        out += fmt::format("{:.0f}", value);
        return;
    }
    if (value < 0)
        out += '-';
    value = std::abs(value);
    std::size_t decimals = 0;
    for (; value != 0 && value < 1e5 && decimals < 12; ++decimals)
        value *= 10;
    appendFixed(out, std::uint64_t(std::llround(value)), decimals);
}

void appendSeconds(std::string& out, Duration duration) {
    appendFixed(out, std::uint64_t(std::chrono::round<std::chrono::microseconds>(duration).count()), 6);
}

} // namespace latscope
