#include "core/machine/partition.h"

#include <algorithm>
#include <array>

namespace latscope {

bool namesVirtualMachine(std::string_view firmware) {
    const auto mentions = [&](std::string_view word) { return firmware.find(word) != std::string_view::npos; };
    const std::array hosts{"QEMU", "KVM", "Amazon EC2", "Google Compute", "Virtual", "VMware", "Parallels", "Xen"};
    return std::ranges::any_of(hosts, mentions) && !mentions("metal");
}

} // namespace latscope
