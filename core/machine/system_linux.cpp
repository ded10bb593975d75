#include "core/machine/system.h"

#include "core/base/text.h"
#include "core/machine/partition.h"

#include <cstdlib>
#include <fstream>

namespace latscope {
namespace {

/// The first CPU's flags. The rest of the file is slow to produce on a large machine.
std::string cpuFlags(const Path& root) {
    std::ifstream cpuinfo(root / "proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line) && !line.empty();)
        if (line.starts_with("flags"))
            return line + ' ';
    return {};
}

bool isVirtual(const Path& root) {
    if (const auto flags = cpuFlags(root); !flags.empty())
        return flags.find(" hypervisor ") != std::string::npos;

    // Arm has no such flag, so the firmware's names must do.
    const auto dmi = root / "sys/class/dmi/id";
    const auto names =
        readSmallFile(dmi / "sys_vendor").value_or("") + readSmallFile(dmi / "product_name").value_or("");
    return namesVirtualMachine(names) || !listDirectory(root / "proc/device-tree/hypervisor").empty();
}

/// The kernel's split into PMUs is authoritative where there is one.
void readCoreKinds(Machine& machine, const Path& root) {
    for (const auto& [pmu, kind] : {std::pair{"cpu_core", CoreKind::Performance},
                                    {"cpu_atom", CoreKind::Efficiency},
                                    {"cpu_lowpower", CoreKind::Efficiency}}) {
        const auto members =
            parseCpuList(readSmallFile(root / "sys/bus/event_source/devices" / pmu / "cpus").value_or(""));
        for (Cpu& cpu : machine.cpus)
            if (members && members->contains(cpu.id))
                cpu.kind = kind;
    }
}

} // namespace

Result<HwlocTopology> prepareTopology(const Path& sysroot) {
    // Setting these again would race with getenv() on other threads.
    [[maybe_unused]] static const int pluginsOff = ::setenv("HWLOC_PLUGINS_PATH", "", 1);
    if (!sysroot.empty())
        ::setenv("HWLOC_FSROOT", sysroot.c_str(), 1);
    else if (std::getenv("HWLOC_FSROOT") != nullptr)
        ::unsetenv("HWLOC_FSROOT");

    return startTopology();
}

void completeTopology(hwloc_topology_t /*topology*/) {}

bool threadAffinityLimitsPinning() {
    return true;
}

void describeSystem(Machine& machine, const Path& sysroot) {
    const Path root = sysroot.empty() ? "/" : sysroot;
    machine.kernel = readSmallFile(root / "proc/sys/kernel/osrelease").value_or("");
    machine.virtualized = isVirtual(root);
    readCoreKinds(machine, root);

    const auto online = machine.online();
    for (const auto& entry : listDirectory(root / "sys/devices/system/cpu"))
        if (const auto id = entry.starts_with("cpu") ? parseUnsigned(entry.substr(3)) : std::nullopt;
            id && *id < maxCpus && !online.contains(CpuId(*id)))
            machine.offline.insert(CpuId(*id));
}

} // namespace latscope
