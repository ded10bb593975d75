#pragma once

#include "core/base/names.h"
#include "core/etw/profile_source.h"
#include "core/machine/pmu.h"

namespace latscope {

/// What perf_event_open answered.
enum class OpenAnswer : std::uint8_t { NotTried, Opened, Eacces, Eperm, Enoent, Enodev, Enosys, Ebusy, Other };
constexpr auto namesOf(OpenAnswer) {
    return names("not tried", "success", "EACCES", "EPERM", "ENOENT", "ENODEV", "ENOSYS", "EBUSY", "another error");
}

enum class Container : std::uint8_t { None, Docker, Podman, Kubernetes };
constexpr auto namesOf(Container) {
    return names("none", "docker", "podman", "kubernetes");
}

struct WindowsEvidence {
    bool elevated = false;
    bool hyperVRoot = false;
    bool wine = false;
    etw::SourceList profileSources;
};

/// What was observed on a machine, before any judgement. It holds no host name, user name or serial number.
struct Evidence {
    bool live = true; ///< false for a copy of /sys and /proc, where nothing can be tried

    std::string hypervisorSignature;  ///< CPUID's, where the hypervisor bit is set
    std::optional<bool> cpuOffersPmu; ///< by CPUID, where it can tell
    std::string dmiVendor;
    std::string dmiProduct;
    std::string biosVersion;
    bool azureAssetTag = false;
    bool xenGuest = false;
    Container container = Container::None;

    PmuInventory inventory;
    bool uncoreDriverLoaded = false; ///< intel_uncore or amd_uncore, as a module or built in
    std::string smtControl;

    std::optional<int> paranoid; ///< nothing if the kernel has no such setting
    bool capPerfmon = false;
    bool capSysAdmin = false;
    bool mayGainPerfmon = true; ///< by the bounding set, which limits root too
    bool mayGainSysAdmin = true;
    bool userNamespace = false; ///< capabilities held inside one do not count for perf
    bool seccompFilter = false;
    std::string securityModule; ///< one that confines us
    std::string lockdown;       ///< empty if there is none
    std::optional<std::uint64_t> descriptorLimit;

    OpenAnswer threadOpen = OpenAnswer::NotTried; ///< a software event on our own thread, user mode only
    OpenAnswer cpuOpen = OpenAnswer::NotTried;    ///< the same on a whole CPU
    OpenAnswer cyclesOpen = OpenAnswer::NotTried; ///< hardware cycles on our own thread

    std::vector<std::string> perfUsers;     ///< programs that hold perf events, as far as we may look
    std::vector<std::string> registerTools; ///< running programs known to write the counters' registers themselves

    std::optional<WindowsEvidence> windows; ///< nothing on Linux

    [[nodiscard]] bool listsPmu(std::string_view prefix) const;
    [[nodiscard]] bool listsCorePmu() const { return listsPmu("cpu") || listsPmu("armv"); }
};

/// Observes the running machine, or the one whose sys/ and proc/ lie under `sysroot`. It changes nothing, needs no
/// privilege and makes no network call.
Evidence gatherEvidence(const Path& sysroot = {});

inline constexpr std::size_t maxEvidenceBytes = 4 << 20;

std::string evidenceToJson(const Evidence& evidence);
Result<Evidence> evidenceFromJson(std::string_view text);

} // namespace latscope
