#include "core/plan/cause.h"

namespace latscope {

std::string_view describe(Cause cause) {
    switch (cause) {
    case Cause::NotRequested: return "it is switched off";
    case Cause::NoVpmu: return "this virtual machine has no performance counters";
    case Cause::PartialVpmu: return "this virtual machine has only some of the performance counters";
    case Cause::NoUncoreInVm: return "virtual machines cannot see the memory controller or the shared cache";
    case Cause::Permission: return "the counters need permission";
    case Cause::Seccomp: return "a sandbox or container blocks the counters";
    case Cause::CpuLacksEvent: return "this processor has no counter for it";
    case Cause::UnknownCpu: return "latscope does not know this processor's events, and does not guess";
    case Cause::DriverNotLoaded: return "the kernel's driver for these counters is not loaded";
    case Cause::KernelTooOld: return "the kernel is older than this processor";
    case Cause::PmuBusy: return "too few counters are free";
    case Cause::NoPmm: return "no persistent memory was detected";
    case Cause::UnverifiedRecipe: return "no confirmed way to measure it exists on this processor";
    case Cause::IntervalTooShort: return "the interval is too short for its counters to get a turn";
    case Cause::OneSocket: return "with one socket, all memory is local";
    case Cause::DescriptorLimit: return "the limit on open files is too low";
    case Cause::NoPerf: return "this kernel offers no performance events";
    case Cause::FirmwareHidesDevice: return "the firmware hides the device that counts it";
    case Cause::EventRefused: return "the kernel refused its event";
    case Cause::ProbeFailed: return "the probe could not start";
    case Cause::NotOnWindows: return "Windows offers no counter for it";
    case Cause::NoProfileSources: return "Windows lists no hardware counters here";
    case Cause::SourceNotRegistered: return "its events are not registered with Windows";
    }
    return {};
}

} // namespace latscope
