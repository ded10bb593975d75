#include "core/collect/platform.h"

#include "core/base/system_state_windows.h"
#include "core/base/win32_windows.h"

#include <winternl.h>

namespace latscope {
namespace {

constexpr std::uint32_t cpusPerGroup = 64; ///< a CPU's id is 64 times its processor group plus its number there

using ProcessorTimes = SYSTEM_PROCESSOR_PERFORMANCE_INFORMATION;

std::vector<ProcessorTimes> timesOfGroup(USHORT group) {
    using QueryGroup = NTSTATUS WINAPI(SYSTEM_INFORMATION_CLASS, void*, ULONG, void*, ULONG, ULONG*);
    static auto* const queryGroup = findFunction<QueryGroup>(L"ntdll.dll", "NtQuerySystemInformationEx");
    std::vector<ProcessorTimes> times(::GetActiveProcessorCount(group));
    const auto room = ULONG(times.size() * sizeof(ProcessorTimes));
    ULONG bytes = 0;
    // The documented call answers for the calling thread's group alone.
    const NTSTATUS status =
        ::GetActiveProcessorGroupCount() == 1
            ? ::NtQuerySystemInformation(SystemProcessorPerformanceInformation, times.data(), room, &bytes)
            : queryGroup(SystemProcessorPerformanceInformation, &group, sizeof group, times.data(), room, &bytes);
    times.resize(status >= 0 ? std::min(bytes, room) / sizeof(ProcessorTimes) : 0);
    return times;
}

} // namespace

std::string onlineCpuSignature() {
    // Windows can gain CPUs while it runs, but never loses one.
    return std::to_string(::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

CpuSet isolatedCpus() {
    return {};
}

bool onBattery() {
    return powerSource() == PowerSource::Battery;
}

void sleepUntil(SteadyClock::time_point time) {
    while (SteadyClock::now() < time)
        waitForAny({}, time);
}

std::map<CpuId, CpuTimes> readCpuTimes() {
    std::map<CpuId, CpuTimes> times;
    for (USHORT group = 0; group < ::GetActiveProcessorGroupCount(); ++group) {
        std::uint32_t id = group * cpusPerGroup;
        for (const ProcessorTimes& cpu : timesOfGroup(group)) {
            // Kernel time includes idle time.
            const auto total = std::uint64_t(cpu.KernelTime.QuadPart + cpu.UserTime.QuadPart);
            times[CpuId(id++)] = {total - std::uint64_t(cpu.IdleTime.QuadPart), total};
        }
    }
    return times;
}

} // namespace latscope
