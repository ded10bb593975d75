#pragma once

#include "core/base/files.h"

namespace latscope {

enum class PowerSource : std::uint8_t { NoBattery, Mains, Battery };
PowerSource powerSource();

/// The firmware's names for the machine.
struct FirmwareNames {
    std::string vendor;
    std::string product;
    std::string biosVersion;
};
FirmwareNames firmwareNames();

/// Nothing on Windows itself.
std::optional<std::string> wineVersion();

} // namespace latscope
