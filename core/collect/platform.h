#pragma once

// What the samplers and the helper's loop need from the operating system.

#include "core/collect/sampler.h"

#include <map>
#include <memory>

namespace latscope {

/// The sampler for perf's counters; Windows has etw::openTrace(). `confined` says that someone else's sandbox is on us.
Result<std::unique_ptr<Sampler>> openCounters(const Request& request, bool confined);

/// Cheap to get, and different whenever the set of online CPUs is.
std::string onlineCpuSignature();

/// The CPUs that the administrator keeps free of other work.
CpuSet isolatedCpus();

bool onBattery();

/// As exactly as the system can.
void sleepUntil(SteadyClock::time_point time);

/// The operating system's own accounting, in any one unit.
struct CpuTimes {
    std::uint64_t busy = 0;
    std::uint64_t total = 0;
};
std::map<CpuId, CpuTimes> readCpuTimes();

} // namespace latscope
