#pragma once

#include "core/base/names.h"

#include <bitset>
#include <cstdint>
#include <initializer_list>

namespace latscope {

enum class MetricGroup : std::uint8_t { Latency, Cache, Memory, Io, Stalls, Os, Probe };
constexpr auto namesOf(MetricGroup) {
    return names("latency", "cache", "memory", "io", "stalls", "os", "probe");
}

class MetricGroups {
public:
    MetricGroups() = default;
    MetricGroups(std::initializer_list<MetricGroup> groups) {
        for (const auto group : groups)
            insert(group);
    }
    void insert(MetricGroup group) { bits_.set(std::size_t(group)); }
    void erase(MetricGroup group) { bits_.reset(std::size_t(group)); }
    [[nodiscard]] bool contains(MetricGroup group) const { return bits_.test(std::size_t(group)); }
    [[nodiscard]] bool empty() const { return bits_.none(); }
    bool operator==(const MetricGroups&) const = default;

private:
    std::bitset<allOf<MetricGroup>().size()> bits_;
};

enum class Unit : std::uint8_t { Nanoseconds, Gigahertz, Share, Number, PerThousand, GigabytesPerSecond, PerSecond };

/// What a value describes.
enum class Scope : std::uint8_t { Cpu, Socket, Channel, Process };
constexpr auto namesOf(Scope) {
    return names("cpu", "socket", "channel", "process");
}

/// In the order of columns and tracks. Files hold the keys, never these numbers.
enum class Metric : std::uint8_t {
    L1MissLatency,
    L1MissStall,
    L3MissLoadLatency,
    ProbeLatency,
    Frequency,
    Ipc,
    Busy,
    LlcMissLatency,
    LlcMissLocalLatency,
    LlcMissRemoteLatency,
    LlcMissCxlLatency,
    UncoreFrequency,
    L1HitRate,
    L2HitRate,
    L3HitRate,
    L1Mpki,
    L2Mpki,
    L3Mpki,
    DdrReadLatency,
    DdrWriteLatency,
    PmmReadLatency,
    PmmWriteLatency,
    DdrReadBandwidth,
    DdrWriteBandwidth,
    DdrTotalBandwidth,
    PmmReadBandwidth,
    PmmWriteBandwidth,
    PcieReadBandwidth,
    PcieWriteBandwidth,
    MmioReads,
    MmioWrites,
    MemoryStallShare,
    TlbWalkShare,
    MissesInFlight,
    ContextSwitches,
    CpuMigrations,
    PageFaults,
    MajorFaults,
    DramClock, ///< serves the queue latencies and is never shown
};
inline constexpr std::size_t metricCount = std::size_t(Metric::DramClock) + 1;

struct MetricInfo {
    Metric metric;
    std::string_view key;
    std::string_view title;
    std::string_view heading; ///< for a narrow column
    Unit unit;
    Scope scope; ///< Cpu (also merged per socket, and counted for a process) or Socket
    MetricGroup group;
    std::string_view explanation;

    /// Flows add up over CPUs and channels; everything else is a weighted mean.
    [[nodiscard]] constexpr bool additive() const {
        return unit == Unit::PerSecond || unit == Unit::GigabytesPerSecond;
    }
};

const MetricInfo& infoOf(Metric metric);
std::array<std::string_view, metricCount> namesOf(Metric);

template <>
constexpr auto allOf<Metric>() {
    std::array<Metric, metricCount> metrics{};
    for (std::size_t i = 0; i < metricCount; ++i)
        metrics[i] = Metric(i);
    return metrics;
}

/// "ns", "GB/s", "%" and so on. People see a share as a percentage; files hold it as 0 to 1.
std::string_view symbolOf(Unit unit);
constexpr double displayValue(double value, Unit unit) {
    return unit == Unit::Share ? 100 * value : value;
}

/// A latency that counters give for each CPU. Where there is none, the probe steps in.
constexpr bool isCountedCpuLatency(Metric metric) {
    return metric == Metric::L1MissLatency || metric == Metric::L1MissStall || metric == Metric::L3MissLoadLatency;
}

} // namespace latscope
