#include "core/machine/partition.h"

namespace latscope {

Partition askPartition() {
    return Partition::None; // an Arm processor does not tell a program
}

} // namespace latscope
