#pragma once

#include "core/base/cpu_set.h"
#include "core/base/time.h"
#include "core/plan/metric.h"

namespace latscope {

inline constexpr Duration shortestInterval = 1ms;
inline constexpr Duration longestInterval = 1h;

/// All that a front end may ask of a helper: no paths, commands or encodings.
struct Request {
    /// The probe group alone, or any of the others.
    MetricGroups groups{MetricGroup::Latency, MetricGroup::Cache, MetricGroup::Memory};
    CpuSet cpus; ///< empty for all
    Duration interval = 100ms;
    bool perChannel = false;
    std::optional<ProcessId> process;
    bool fromExec = false; ///< the process is a command that we hold back, so count from its exec

    bool operator==(const Request&) const = default;
};

} // namespace latscope
