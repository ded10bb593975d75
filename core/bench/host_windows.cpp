#include "core/bench/host.h"

#include "core/base/cpu_time.h"
#include "core/base/system_state_windows.h"
#include "core/base/win32_windows.h"

#include <algorithm>

namespace latscope::bench {

std::string hostIdentity() {
    return machineRegistryText(L"SOFTWARE\\Microsoft\\Cryptography", L"MachineGuid") +
           machineRegistryText(L"SYSTEM\\CurrentControlSet\\Control\\ComputerName\\ComputerName", L"ComputerName");
}

std::optional<std::uint64_t> availableMemory(const Path& /*sysroot*/) {
    MEMORYSTATUSEX memory{.dwLength = sizeof memory};
    if (::GlobalMemoryStatusEx(&memory) == 0)
        return std::nullopt;
    // The second is what this process may still commit, which a job can limit.
    return std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
}

std::uint64_t pageBytesOf(std::span<const std::byte> /*memory*/) {
    SYSTEM_INFO system{};
    ::GetSystemInfo(&system);
    return system.dwPageSize;
}

Duration threadCpuTime() {
    FILETIME created{}, exited{}, kernel{}, user{};
    ::GetThreadTimes(::GetCurrentThread(), &created, &exited, &kernel, &user);
    return toDuration(kernel) + toDuration(user);
}

Duration foreignCpuTime() {
    FILETIME idle{}, kernelAndIdle{}, user{};
    ::GetSystemTimes(&idle, &kernelAndIdle, &user);
    return toDuration(kernelAndIdle) - toDuration(idle) + toDuration(user) - processCpuTime();
}

} // namespace latscope::bench
