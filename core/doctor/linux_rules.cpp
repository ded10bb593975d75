#include "core/base/text.h"
#include "core/catalog/provider.h"
#include "core/doctor/rules.h"

#include <fmt/format.h>

namespace latscope::linux_rules {
namespace {

using Lines = std::vector<std::string>;

constexpr std::pair<std::uint64_t, std::uint64_t> oldestKernel{4, 15};

/// The filter refuses even the event that every kernel with perf allows or answers with EACCES.
bool filteredBySeccomp(const Evidence& evidence) {
    return evidence.seccompFilter && (evidence.threadOpen == OpenAnswer::Eperm ||
                                      (evidence.threadOpen == OpenAnswer::Enosys && evidence.paranoid));
}

/// Levels above 2 come from Debian's and Ubuntu's patches, which test CAP_SYS_ADMIN alone.
bool levelAllows(const Evidence& evidence, bool perfmon, bool sysAdmin) {
    const int level = evidence.paranoid.value_or(2);
    return level <= 0 || (!evidence.userNamespace && (sysAdmin || (perfmon && level <= 2)));
}

bool rootIsConfined(const Evidence& evidence) {
    return !levelAllows(evidence, evidence.mayGainPerfmon, evidence.mayGainSysAdmin);
}

const Pmu* genericCoreDriver(const Evidence& evidence) {
    const Pmu* core = evidence.inventory.find("cpu");
    return core != nullptr && lacksModelSupport(*core) ? core : nullptr;
}

/// Alder, Raptor, Meteor, Lunar, Arrow and Panther Lake, which have two kinds of core.
bool isHybridModel(const CpuModel& cpu) {
    constexpr std::array models{0x97U, 0x9aU, 0xb7U, 0xbaU, 0xbfU, 0xaaU, 0xacU, 0xbdU, 0xb5U, 0xc5U, 0xc6U, 0xccU};
    return cpu.vendor == "GenuineIntel" && cpu.family == 6 && std::ranges::count(models, cpu.model) != 0;
}

Cause sharpen(Cause cause, const Evidence& evidence) {
    switch (cause) {
    case Cause::Permission:
    case Cause::NoPerf: return filteredBySeccomp(evidence) ? Cause::Seccomp : cause;
    case Cause::Seccomp: return evidence.seccompFilter ? cause : Cause::Permission;
    case Cause::DriverNotLoaded: return evidence.uncoreDriverLoaded ? Cause::KernelTooOld : cause;
    case Cause::EventRefused: return genericCoreDriver(evidence) != nullptr ? Cause::KernelTooOld : cause;
    default: return cause;
    }
}

void add(Lines& lines, bool observed, std::string line) {
    if (observed)
        lines.push_back(std::move(line));
}

void addAnswer(Lines& lines, std::string_view what, OpenAnswer answer) {
    add(lines, answer != OpenAnswer::NotTried, fmt::format("opening {}: {}", what, nameOf(answer)));
}

Lines guestEvidence(Cause cause, const Evidence& evidence) {
    Lines lines;
    add(lines, !evidence.hypervisorSignature.empty(),
        fmt::format("CPUID reports a hypervisor that signs as {}", evidence.hypervisorSignature));
    add(lines, !evidence.dmiProduct.empty(),
        fmt::format("the firmware names {} by {}", evidence.dmiProduct, evidence.dmiVendor));
    if (cause != Cause::NoVpmu)
        return lines;
    if (evidence.cpuOffersPmu)
        lines.emplace_back(*evidence.cpuOffersPmu ? "CPUID leaf 0xA claims a PMU" : "CPUID leaf 0xA reports no PMU");
    if (evidence.threadOpen == OpenAnswer::Opened)
        addAnswer(lines, "the cycle counter", evidence.cyclesOpen);
    return lines;
}

Lines accessEvidence(const Evidence& evidence) {
    Lines lines;
    lines.push_back(evidence.paranoid ? fmt::format("kernel.perf_event_paranoid is {}", *evidence.paranoid)
                                      : "the kernel has no perf_event_paranoid setting");
    lines.push_back(fmt::format("this process has {}{}",
                                evidence.capSysAdmin  ? "CAP_SYS_ADMIN"
                                : evidence.capPerfmon ? "CAP_PERFMON but not CAP_SYS_ADMIN"
                                                      : "neither CAP_PERFMON nor CAP_SYS_ADMIN",
                                evidence.userNamespace ? ", inside a user namespace" : ""));
    add(lines, rootIsConfined(evidence), "even root would lack the capability here");
    add(lines, evidence.seccompFilter, "a seccomp filter is active");
    add(lines, !evidence.securityModule.empty(), evidence.securityModule + " is enforcing");
    addAnswer(lines, "an event on our own thread", evidence.threadOpen);
    addAnswer(lines, "an event on a whole CPU", evidence.cpuOpen);
    return lines;
}

Lines competitionEvidence(const Evidence& evidence) {
    Lines lines;
    add(lines, !evidence.perfUsers.empty(),
        fmt::format("perf events are held by {}", fmt::join(evidence.perfUsers, ", ")));
    add(lines, !evidence.registerTools.empty(),
        fmt::format("the counters' registers may be written by {}", fmt::join(evidence.registerTools, ", ")));
    add(lines, evidence.inventory.nmiWatchdog, "the NMI watchdog holds one core counter");
    if (evidence.cyclesOpen == OpenAnswer::Ebusy)
        addAnswer(lines, "the cycle counter", evidence.cyclesOpen);
    return lines;
}

Lines driverEvidence(const Situation& situation, bool uncore) {
    const Evidence& evidence = situation.evidence;
    Lines lines;
    add(lines, !situation.plan.machine.kernel.empty(), "the kernel is " + situation.plan.machine.kernel);
    if (const Pmu* core = genericCoreDriver(evidence))
        lines.push_back("the kernel drives this processor as " + core->driver);
    add(lines, uncore,
        evidence.uncoreDriverLoaded || evidence.listsPmu("uncore_") || evidence.listsPmu("amd_df") ||
                evidence.listsPmu("amd_l3")
            ? "the uncore driver is loaded"
            : "the uncore driver is not loaded");
    return lines;
}

Lines evidenceFor(Cause cause, Capability capability, const Situation& situation) {
    const Evidence& evidence = situation.evidence;
    switch (cause) {
    case Cause::NoVpmu:
    case Cause::PartialVpmu:
    case Cause::NoUncoreInVm: return guestEvidence(cause, evidence);
    case Cause::Permission:
    case Cause::Seccomp:
    case Cause::NoPerf: return accessEvidence(evidence);
    case Cause::PmuBusy: return competitionEvidence(evidence);
    case Cause::DriverNotLoaded:
    case Cause::KernelTooOld:
    case Cause::FirmwareHidesDevice:
    case Cause::EventRefused:
        return driverEvidence(situation, infoOf(metricsOf(capability).front()).scope == Scope::Socket);
    case Cause::DescriptorLimit:
        return evidence.descriptorLimit
                   ? Lines{fmt::format("the hard limit on open files is {}", *evidence.descriptorLimit)}
                   : Lines{};
    case Cause::NoPmm:
        return evidence.inventory.pmmModules ? Lines{} : Lines{"the kernel lists no persistent-memory module"};
    default: return {};
    }
}

bool isOlderThanSupported(std::string_view release) {
    const auto parts = split(release, ".-+");
    const auto major = parts.size() >= 2 ? parseUnsigned(parts[0]) : std::nullopt;
    const auto minor = parts.size() >= 2 ? parseUnsigned(parts[1]) : std::nullopt;
    return major && minor && std::pair(*major, *minor) < oldestKernel;
}

bool linksAreHidden(const Situation& situation) {
    const Evidence& evidence = situation.evidence;
    return !situation.platform.hypervisor && situation.plan.machine.sockets().size() > 1 &&
           evidence.listsPmu("uncore_imc") && !evidence.listsPmu("uncore_qpi") && !evidence.listsPmu("uncore_upi");
}

} // namespace

Explanation explain(Cause cause, Capability capability, const Situation& situation) {
    const Cause sharpened = sharpen(cause, situation.evidence);
    const bool fullyPrivileged = situation.evidence.capSysAdmin && !situation.evidence.userNamespace;
    return {sharpened, evidenceFor(sharpened, capability, situation),
            sharpened == Cause::Permission && !fullyPrivileged};
}

Circumstances circumstancesOf(const Situation& situation) {
    const Evidence& evidence = situation.evidence;
    const CpuModel& cpu = situation.plan.machine.model;
    const std::initializer_list<std::pair<const char*, bool>> facts{
        {"intel", cpu.vendor == "GenuineIntel"},
        {"amd", cpu.vendor == "AuthenticAMD"},
        {"hybrid_model", isHybridModel(cpu)},
        {"generic_model", cpu.name.starts_with("QEMU Virtual CPU") || cpu.name.starts_with("Common KVM")},
        {"no_firmware", evidence.dmiVendor.empty() && evidence.dmiProduct.empty()},
        {"paranoid_3", evidence.paranoid >= 3},
        {"level_allows", levelAllows(evidence, evidence.capPerfmon, evidence.capSysAdmin)},
        {"confined", filteredBySeccomp(evidence) || rootIsConfined(evidence)},
        {"user_namespace", evidence.userNamespace},
        {"security_module", !evidence.securityModule.empty()},
        {"perf_users", !evidence.perfUsers.empty()},
        {"register_tools", !evidence.registerTools.empty()},
        {"watchdog", evidence.inventory.nmiWatchdog}};
    Circumstances circumstances;
    for (const auto& [name, holds] : facts)
        if (holds)
            circumstances.emplace(name);
    return circumstances;
}

std::vector<Note> notesOn(const Situation& situation) {
    const Evidence& evidence = situation.evidence;
    const Machine& machine = situation.plan.machine;
    std::vector<Note> notes;
    const auto note = [&](bool observed, std::string text, std::string_view advice = {}) {
        if (observed)
            notes.push_back({std::move(text), AdviceBook::builtIn().find(advice)});
    };
    note(isOlderThanSupported(machine.kernel) && situation.platform.hypervisor != Hypervisor::Gvisor,
         fmt::format("Kernel {} is older than {}.{}, the oldest that latscope supports.", machine.kernel,
                     oldestKernel.first, oldestKernel.second));
    note(!evidence.registerTools.empty(),
         fmt::format("Running now, and known to write the counters' registers: {}.",
                     fmt::join(evidence.registerTools, ", ")),
         "register-tool");
    note(!evidence.perfUsers.empty(),
         fmt::format("Also using perf events: {}. If the counters must take turns, values are scaled and marked.",
                     fmt::join(evidence.perfUsers, ", ")));
    note(filteredBySeccomp(evidence) && !evidence.listsCorePmu(),
         "A seccomp filter also blocks perf events. Lifting it would bring the os group, but no hardware counters.");
    note(linksAreHidden(situation),
         "The kernel lists no QPI or UPI link counters; firmware often hides them. latscope does not need them.");
    note(!evidence.lockdown.empty(),
         fmt::format("Kernel lockdown is on ({}). It does not hinder latscope, so Secure Boot can stay on.",
                     evidence.lockdown));
    note(!machine.offline.empty(),
         fmt::format("Offline CPUs: {}{}. This is no fault, and the online ones are measured.",
                     formatCpuList(machine.offline), evidence.smtControl.ends_with("off") ? " (SMT is off)" : ""));
    return notes;
}

} // namespace latscope::linux_rules
