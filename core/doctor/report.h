#pragma once

#include "core/doctor/advice.h"
#include "core/doctor/platform.h"
#include "core/doctor/verification.h"

namespace latscope {

enum class Capability : std::uint8_t {
    CoreCounters,
    L1MissLatency,
    CacheHitRates,
    LlcMissLatency,
    DdrLatency,
    PmmLatency,
    MemoryBandwidth,
    Pcie,
    Mmio,
    Stalls,
    Probe,
};
constexpr auto namesOf(Capability) {
    return names("core_counters", "l1_miss_latency", "cache_hit_rates", "llc_miss_latency", "ddr_latency",
                 "pmm_latency", "memory_bandwidth", "pcie", "mmio", "stalls", "probe");
}
std::string_view titleOf(Capability capability);
/// Any one of them makes the capability available.
std::vector<Metric> metricsOf(Capability capability);

enum class Status : std::uint8_t {
    Available,
    Untested,
    Blocked, ///< something stands in the way
    Absent,  ///< the hardware has nothing to measure, which is no fault
};
constexpr auto namesOf(Status) {
    return names("available", "untested", "blocked", "absent");
}

struct Finding {
    Capability capability{};
    std::optional<bool> available; ///< nothing where only a trial that we could not make can tell
    bool expected = false;         ///< what the plan predicts for a privileged helper
    std::optional<Cause> cause;
    std::vector<std::string> evidence;
    const Advice* advice = nullptr; ///< always our own, so a report from elsewhere cannot suggest a command

    [[nodiscard]] Status status() const;
    /// Why it is not available, in lower case and without a full stop; empty if it is.
    [[nodiscard]] std::string reason() const;

    bool operator==(const Finding&) const = default;
};

/// Something worth knowing that blocks no capability.
struct Note {
    std::string text;
    const Advice* advice = nullptr;

    bool operator==(const Note&) const = default;
};

/// The findings that share a cause and a remedy.
struct Problem {
    Finding finding; ///< the first of them, with the evidence of all
    std::vector<Capability> capabilities;

    /// "PCIe traffic, MMIO traffic"
    [[nodiscard]] std::string affected() const;
};

struct Report {
    std::string version; ///< of the latscope that made it
    Machine machine;     ///< it has no CPUs if a stored report had no topology
    std::string generation;
    Platform platform;
    std::vector<Finding> findings; ///< in the order of Capability
    std::vector<Note> notes;
    std::optional<Verification> verification;

    /// Null if a stored report lacks it.
    [[nodiscard]] const Finding* find(Capability capability) const;
    /// Whether authorising might unlock something.
    [[nodiscard]] bool needsPermission() const;
    /// One sentence.
    [[nodiscard]] std::string verdict() const;
    /// "AMD EPYC 7B13, 2 CPUs; KVM guest; kernel 6.1.0"
    [[nodiscard]] std::string machineLine() const;
    /// What is untested or blocked comes before what is merely absent.
    [[nodiscard]] std::vector<Problem> problems() const;

    bool operator==(const Report&) const = default;
};

/// Bounds every text and list, and takes control characters out, since they may come from another machine.
void sanitize(Report& report);

/// With a capital first letter.
std::string capitalized(std::string_view text);

inline constexpr std::size_t maxReportBytes = 8 << 20;

/// The form that `doctor --format json` prints and recordings store.
std::string reportToJson(const Report& report);
/// For untrusted text. It passes over capabilities, causes and advice that this version does not know.
Result<Report> reportFromJson(std::string_view text);

} // namespace latscope
