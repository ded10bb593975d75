#pragma once

#include <cstdint>
#include <string_view>

namespace latscope {

/// Where the running system stands to a hypervisor, by the processor's own word.
enum class Partition : std::uint8_t {
    None,
    Guest,
    HyperVRoot, ///< Windows with Hyper-V or virtualization-based security on, which still owns the hardware
};
Partition askPartition();

/// Whether the firmware's vendor and product names are those of a virtual machine.
bool namesVirtualMachine(std::string_view firmware);

} // namespace latscope
