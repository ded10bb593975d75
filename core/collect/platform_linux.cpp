#include "core/collect/platform.h"

#include "core/base/text.h"

#include <fstream>
#include <thread>

namespace latscope {

std::string onlineCpuSignature() {
    static std::ifstream file("/sys/devices/system/cpu/online");
    std::string list;
    file.clear();
    std::getline(file.seekg(0), list);
    return list;
}

CpuSet isolatedCpus() {
    CpuSet isolated;
    for (const char* file : {"/sys/devices/system/cpu/isolated", "/sys/devices/system/cpu/nohz_full"})
        if (auto cpus = parseCpuList(readSmallFile(file).value_or("")))
            isolated.merge(*cpus);
    return isolated;
}

bool onBattery() {
    const Path supplies = "/sys/class/power_supply";
    return std::ranges::any_of(listDirectory(supplies), [&](const std::string& name) {
        // A mouse's battery has the scope "Device".
        return readSmallFile(supplies / name / "type") == "Battery" &&
               readSmallFile(supplies / name / "scope") != "Device" &&
               readSmallFile(supplies / name / "status") == "Discharging";
    });
}

void sleepUntil(SteadyClock::time_point time) {
    std::this_thread::sleep_until(time);
}

std::map<CpuId, CpuTimes> readCpuTimes() {
    enum Column : std::uint8_t { Name, User, Nice, System, Idle, IoWait, Irq, SoftIrq, Count };
    std::map<CpuId, CpuTimes> times;
    std::ifstream stat("/proc/stat");
    for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
        const auto fields = split(line, " ");
        const auto cpu = parseUnsigned(fields[Name].substr(3));
        if (!cpu || fields.size() < Count)
            continue;
        const auto ticks = [&](Column column) { return parseUnsigned(fields[column]).value_or(0); };
        const auto busy = ticks(User) + ticks(Nice) + ticks(System) + ticks(Irq) + ticks(SoftIrq);
        times[CpuId(*cpu)] = {busy, busy + ticks(Idle) + ticks(IoWait)};
    }
    return times;
}

} // namespace latscope
