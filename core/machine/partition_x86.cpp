#include "core/machine/partition.h"

#include "core/base/intrinsics_x86.h"

namespace latscope {

Partition askPartition() {
    if (!hasHypervisorBit())
        return Partition::None;
    constexpr unsigned privilegesLeaf = 0x40000003;
    constexpr unsigned mayCreatePartitions = 1;
    const CpuidLeaf vendor(0x40000000);
    const bool root = spelledBy({vendor.ebx, vendor.ecx, vendor.edx}) == "Microsoft Hv" &&
                      vendor.eax >= privilegesLeaf && (CpuidLeaf(privilegesLeaf).ebx & mayCreatePartitions) != 0;
    return root ? Partition::HyperVRoot : Partition::Guest;
}

} // namespace latscope
