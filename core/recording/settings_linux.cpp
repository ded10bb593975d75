#include "core/recording/settings.h"

#include <fmt/format.h>

#include <set>

namespace latscope {
namespace {

/// The distinct values over all frequency policies, as in "performance, powersave".
std::optional<std::string> policySetting(const Path& cpufreq, std::string_view file) {
    std::set<std::string> values;
    for (const auto& name : listDirectory(cpufreq))
        if (const auto value = name.starts_with("policy") ? readSmallFile(cpufreq / name / file) : std::nullopt)
            values.insert(*value);
    return values.empty() ? std::nullopt : std::optional(fmt::format("{}", fmt::join(values, ", ")));
}

std::optional<std::string> switchSetting(const Path& file, bool inverted = false) {
    const auto value = readNumberFile(file);
    return value ? std::optional<std::string>((*value != 0) != inverted ? "on" : "off") : std::nullopt;
}

/// The choice in "always [madvise] never".
std::optional<std::string> bracketedSetting(const Path& file) {
    const auto text = readSmallFile(file).value_or("");
    const auto open = text.find('[');
    const auto close = text.find(']', open);
    return close == std::string::npos ? std::nullopt : std::optional(text.substr(open + 1, close - open - 1));
}

std::optional<std::string> powerSourceSetting(const Path& supplies) {
    std::optional<std::string> source;
    for (const auto& name : listDirectory(supplies)) {
        // A mouse has a battery too.
        if (readSmallFile(supplies / name / "type") != "Battery" ||
            readSmallFile(supplies / name / "scope") == "Device")
            continue;
        if (readSmallFile(supplies / name / "status") == "Discharging")
            return "battery";
        source = "mains";
    }
    return source;
}

} // namespace

Properties readSettings(const Path& sysroot) {
    const Path root = sysroot.empty() ? "/" : sysroot;
    const Path cpu = root / "sys/devices/system/cpu";
    Properties settings;
    const auto note = [&](const char* name, const std::optional<std::string>& value) {
        if (value)
            settings.emplace(name, *value);
    };
    note("governor", policySetting(cpu / "cpufreq", "scaling_governor"));
    note("energy_preference", policySetting(cpu / "cpufreq", "energy_performance_preference"));
    note("boost", switchSetting(cpu / "intel_pstate/no_turbo", true));
    note("boost", switchSetting(cpu / "cpufreq/boost"));
    note("power_source", powerSourceSetting(root / "sys/class/power_supply"));
    note("huge_pages", bracketedSetting(root / "sys/kernel/mm/transparent_hugepage/enabled"));
    note("smt", switchSetting(cpu / "smt/active"));
    note("numa_balancing", switchSetting(root / "proc/sys/kernel/numa_balancing"));
    return settings;
}

} // namespace latscope
