#pragma once

#include "core/base/names.h"

#include <cstdint>
#include <string>

namespace latscope {

/// Why a metric is absent from a whole capture.
enum class Cause : std::uint8_t {
    NotRequested, ///< it could be measured, but its group or source is switched off
    NoVpmu,
    PartialVpmu,
    NoUncoreInVm,
    Permission,
    Seccomp,
    CpuLacksEvent,
    UnknownCpu,
    DriverNotLoaded,
    KernelTooOld,
    PmuBusy,
    NoPmm,
    UnverifiedRecipe,
    IntervalTooShort,
    OneSocket,
    DescriptorLimit,
    NoPerf, ///< the kernel or sandbox has no perf_event_open
    FirmwareHidesDevice,
    EventRefused,
    ProbeFailed,
    NotOnWindows,
    NoProfileSources, ///< Windows lists only its timer
    SourceNotRegistered,
};
constexpr auto namesOf(Cause) {
    return names("not_requested", "no_vpmu", "partial_vpmu", "no_uncore_in_vm", "permission", "seccomp",
                 "cpu_lacks_event", "unknown_cpu", "driver_not_loaded", "kernel_too_old", "pmu_busy", "no_pmm",
                 "unverified_recipe", "interval_too_short", "one_socket", "descriptor_limit", "no_perf",
                 "firmware_hides_device", "event_refused", "probe_failed", "not_on_windows", "no_profile_sources",
                 "source_not_registered");
}

/// One plain sentence, in lower case and without a full stop.
std::string_view describe(Cause cause);

struct Refusal {
    Cause cause = Cause::CpuLacksEvent;
    std::string detail; ///< what was observed, where there is more to say than describe(cause)

    bool operator==(const Refusal&) const = default;
};

} // namespace latscope
