#include "core/base/system_state_windows.h"

#include "core/base/win32_windows.h"

#include <cstdlib>

namespace latscope {

PowerSource powerSource() {
    SYSTEM_POWER_STATUS status{};
    if (::GetSystemPowerStatus(&status) == 0 || (status.BatteryFlag & BATTERY_FLAG_NO_BATTERY) != 0)
        return PowerSource::NoBattery;
    return status.ACLineStatus == AC_LINE_OFFLINE ? PowerSource::Battery : PowerSource::Mains;
}

FirmwareNames firmwareNames() {
    const auto* key = L"HARDWARE\\DESCRIPTION\\System\\BIOS";
    return {machineRegistryText(key, L"SystemManufacturer"), machineRegistryText(key, L"SystemProductName"),
            machineRegistryText(key, L"BIOSVersion")};
}

std::optional<std::string> wineVersion() {
    auto* const version = findFunction<const char*()>(L"ntdll.dll", "wine_get_version");
    return version != nullptr ? std::optional<std::string>(version()) : std::nullopt;
}

} // namespace latscope
