#include "core/base/intrinsics_x86.h"
#include "core/chase/stream_loops.h"

namespace latscope {
namespace {

[[gnu::target("avx512f")]] std::uint64_t readAvx512(const std::byte* first, std::size_t laneBytes) {
    return readLanes<Vector512>(first, laneBytes);
}

[[gnu::target("avx512f")]] void addAvx512(std::byte* first, std::size_t laneBytes) {
    addLanes<Vector512>(first, laneBytes);
}

[[gnu::target("avx2")]] std::uint64_t readAvx2(const std::byte* first, std::size_t laneBytes) {
    return readLanes<Vector256>(first, laneBytes);
}

[[gnu::target("avx2")]] void addAvx2(std::byte* first, std::size_t laneBytes) {
    addLanes<Vector256>(first, laneBytes);
}

} // namespace

std::vector<StreamKernels> streamKernels() {
    std::vector<StreamKernels> kernels;
    if (widestVectorBits() >= 512)
        kernels.push_back({"AVX-512", readAvx512, addAvx512});
    if (widestVectorBits() >= 256)
        kernels.push_back({"AVX2", readAvx2, addAvx2});
    kernels.push_back({"SSE2", readLanes<Vector128>, addLanes<Vector128>});
    return kernels;
}

} // namespace latscope
