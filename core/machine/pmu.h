#pragma once

#include "core/base/cpu_set.h"
#include "core/base/files.h"
#include "core/base/time.h"

#include <array>
#include <map>

namespace latscope {

/// perf_event_attr's config, config1 and config2.
using EventConfig = std::array<std::uint64_t, 3>;

/// Terms by name, such as event=0x48 and umask=0x01. "config" and "config1" name whole registers.
using EventTerms = std::map<std::string, std::uint64_t, std::less<>>;

Result<EventTerms> parseTerms(std::string_view text);

/// One directory of /sys/bus/event_source/devices.
struct Pmu {
    std::string name;
    std::uint32_t type = 0;
    std::optional<CpuSet> cpus; ///< where it may be opened (`cpus` or `cpumask`); any online CPU if absent
    std::map<std::string, std::string, std::less<>> format; ///< term to bits, as in "config:8-15,32-55"
    std::set<std::string, std::less<>> aliases;             ///< the names under events/
    std::string driver;                                     ///< caps/pmu_name: the model as the kernel knows it
    Duration rotation = 4ms;                                ///< how long each multiplexed group runs

    /// Places the terms' bits. A value that does not fit is an error, since the driver would silently mask it.
    [[nodiscard]] Result<EventConfig> encode(const EventTerms& terms) const;

    bool operator==(const Pmu&) const = default;
};

/// What the kernel offers for counting.
struct PmuInventory {
    std::vector<Pmu> pmus;
    bool nmiWatchdog = false;
    bool pmmModules = false; ///< the kernel lists persistent-memory modules

    [[nodiscard]] const Pmu* find(std::string_view name) const;

    bool operator==(const PmuInventory&) const = default;
};

PmuInventory discoverPmus(const Path& sysroot = {});

} // namespace latscope
