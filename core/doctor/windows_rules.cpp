#include "core/doctor/rules.h"
#include "core/etw/trace_plan.h"

namespace latscope::windows_rules {
namespace {

const WindowsEvidence& windowsOf(const Situation& situation) {
    return situation.evidence.windows.value();
}

bool isHyperVHost(const Situation& situation) {
    return windowsOf(situation).hyperVRoot && !situation.platform.hypervisor;
}

/// Hyper-V is named only where the processor says that it is there, and the counters are in fact missing.
std::vector<std::string> missingCounterEvidence(const Situation& situation) {
    const Evidence& evidence = situation.evidence;
    if (windowsOf(situation).wine)
        return {"this is Wine, which has no kernel traces"};
    if (isHyperVHost(situation))
        return {"CPUID says that Windows is Hyper-V's root partition: a physical PC, not a guest"};
    if (!evidence.hypervisorSignature.empty())
        return {"CPUID reports a hypervisor that signs as " + evidence.hypervisorSignature};
    if (situation.platform.hypervisor)
        return {fmt::format("the firmware names {} by {}", evidence.dmiProduct, evidence.dmiVendor)};
    return {"no hypervisor is running"};
}

/// The values for the words in capitals of the advice.
std::vector<std::string> registrationValues(Capability capability, const Situation& situation) {
    const Machine& machine = situation.plan.machine;
    std::vector lines{
        fmt::format("to register: FAMILY is {} and MODEL is {}", machine.model.family, machine.model.model)};
    for (const Metric metric : metricsOf(capability)) {
        const auto events =
            etw::eventsToRegister(metric, machine, windowsOf(situation).profileSources, *Catalog::builtIn());
        for (const etw::Need& event : events) {
            auto terms = event.encoding.value();
            lines.push_back(fmt::format("to register: NAME is {}, with EVENT {:#x}, UNIT {:#x} and CMASK {}",
                                        event.names.front(), terms["event"], terms["umask"], terms["cmask"]));
        }
        if (!events.empty())
            break;
    }
    return lines;
}

} // namespace

Explanation explain(Cause cause, Capability capability, const Situation& situation) {
    switch (cause) {
    case Cause::Permission:
        if (windowsOf(situation).elevated)
            return {cause, {"latscope is running as administrator"}};
        return {cause, {"latscope is not running as administrator"}, true};
    case Cause::NoVpmu:
    case Cause::NoProfileSources: return {cause, missingCounterEvidence(situation)};
    case Cause::SourceNotRegistered: return {cause, registrationValues(capability, situation)};
    default: return {cause};
    }
}

Circumstances circumstancesOf(const Situation& situation) {
    Circumstances circumstances{"windows"};
    for (const auto& [name, holds] : {std::pair{"elevated", windowsOf(situation).elevated},
                                      {"wine", windowsOf(situation).wine},
                                      {"hyper_v_host", isHyperVHost(situation)}})
        if (holds)
            circumstances.emplace(name);
    return circumstances;
}

std::vector<Note> notesOn(const Situation& situation) {
    std::vector<Note> notes;
    for (const Bank& bank : situation.plan.banks) {
        const auto counts = [&](std::string_view name) {
            return std::ranges::count(bank.groups.front(), name, &Event::name) != 0;
        };
        if (!notes.empty() || bank.groups.empty())
            continue;
        if (counts("LLCMisses") || counts("CacheMisses"))
            notes.push_back({"The L3 values count stores, code fetches and some prefetches as well as loads, so they "
                             "differ from those on Linux."});
        if (counts("DcacheMisses") || counts("DCMiss"))
            notes.push_back({"The L1 values count stores as well as loads, so they differ from those on Linux."});
    }
    return notes;
}

} // namespace latscope::windows_rules
