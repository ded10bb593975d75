#include "core/chase/stream_loops.h"

namespace latscope {

std::vector<StreamKernels> streamKernels() {
    return {{"NEON", readLanes<Vector128>, addLanes<Vector128>}};
}

} // namespace latscope
