#include "core/machine/system.h"

#include "core/base/system_state_windows.h"
#include "core/base/text.h"
#include "core/base/win32_windows.h"
#include "core/machine/partition.h"

#include <algorithm>

namespace latscope {
namespace {

/// The registry has it as "Intel64 Family 6 Model 85 Stepping 7".
CpuModel registeredModel() {
    const auto* key = L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0";
    const auto identifier = machineRegistryText(key, L"Identifier");
    const auto words = split(identifier, " ");
    const auto numberAfter = [&](std::string_view word) {
        const auto found = std::ranges::find(words, word);
        return words.end() - found < 2 ? 0 : std::uint32_t(parseUnsigned(found[1]).value_or(0));
    };
    return {machineRegistryText(key, L"VendorIdentifier"), machineRegistryText(key, L"ProcessorNameString"),
            numberAfter("Family"), numberAfter("Model"), numberAfter("Stepping")};
}

std::string windowsRelease() {
    // Unlike GetVersionEx(), this does not tailor its answer to our manifest.
    OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
    findFunction<LONG WINAPI(OSVERSIONINFOW*)>(L"ntdll.dll", "RtlGetVersion")(&version);
    const auto wine = wineVersion();
    return fmt::format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
                       wine ? " (Wine " + *wine + ")" : "");
}

/// `start /affinity` confines a process as a cpuset does. With several groups, the mask says only where it started.
void allowProcessAffinity(hwloc_topology_t topology) {
    const HwlocBitmap mask(hwloc_bitmap_alloc());
    if (::GetActiveProcessorGroupCount() == 1 && hwloc_get_cpubind(topology, mask.get(), HWLOC_CPUBIND_PROCESS) == 0)
        hwloc_topology_allow(topology, mask.get(), nullptr, HWLOC_ALLOW_FLAG_CUSTOM);
}

/// hwloc gives each node's free memory as its size. Windows tells only the sum of the true ones.
void correctNodeSizes(hwloc_topology_t topology) {
    MEMORYSTATUSEX memory{.dwLength = sizeof memory};
    ::GlobalMemoryStatusEx(&memory);
    const bool single = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) == 1;
    for (hwloc_obj_t node = nullptr;
         (node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node)) != nullptr;)
        node->attr->numanode.local_memory = single ? memory.ullTotalPhys : 0;
}

} // namespace

Result<HwlocTopology> prepareTopology(const Path& sysroot) {
    if (!sysroot.empty())
        return usageFailure("a copy of /sys and /proc can be read only on Linux");
    return startTopology();
}

void completeTopology(hwloc_topology_t topology) {
    // Windows lists packages in a fixed order, without numbers.
    for (hwloc_obj_t package = nullptr;
         (package = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PACKAGE, package)) != nullptr;)
        package->os_index = package->logical_index;
    allowProcessAffinity(topology);
    correctNodeSizes(topology);
}

bool threadAffinityLimitsPinning() {
    return false;
}

void describeSystem(Machine& machine, const Path& /*sysroot*/) {
    machine.model = registeredModel();
    machine.kernel = windowsRelease();
    // A guest that runs Hyper-V itself is a root partition too, so the firmware has a say.
    const auto firmware = firmwareNames();
    machine.virtualized = askPartition() == Partition::Guest || namesVirtualMachine(firmware.vendor + firmware.product);
}

} // namespace latscope
