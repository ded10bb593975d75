#include "core/recording/settings.h"

#include "core/base/system_state_windows.h"
#include "core/base/win32_windows.h"

namespace latscope {
namespace {

/// The power plan does what a governor does on Linux. Its names are translated, so the stock ones go by their ids.
std::string activePowerPlan() {
    const auto id =
        machineRegistryText(L"SYSTEM\\CurrentControlSet\\Control\\Power\\User\\PowerSchemes", L"ActivePowerScheme");
    for (const auto& [stockId, name] : {std::pair{"381b4222-f694-41f0-9685-ff5bb260df2e", "balanced"},
                                        {"8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c", "high performance"},
                                        {"a1841308-3541-4fab-bc81-f71556f20b4a", "power saver"}})
        if (id == stockId)
            return name;
    return id;
}

} // namespace

Properties readSettings(const Path& /*sysroot*/) {
    Properties settings;
    if (const auto plan = activePowerPlan(); !plan.empty())
        settings.emplace("governor", plan);
    if (const auto source = powerSource(); source != PowerSource::NoBattery)
        settings.emplace("power_source", source == PowerSource::Battery ? "battery" : "mains");
    return settings;
}

} // namespace latscope
