#include "core/chase/ring.h"

#include "core/base/intrinsics_x86.h"

namespace latscope {
namespace {

bool hasClflushopt() {
    constexpr unsigned featureLeaf = 7;
    constexpr unsigned clflushoptBit = 1U << 23;
    return CpuidLeaf(0).eax >= featureLeaf && (CpuidLeaf(featureLeaf).ebx & clflushoptBit) != 0;
}

[[gnu::target("clflushopt")]] void flushUnordered(std::span<const std::byte> memory, std::size_t stride) {
    for (std::size_t offset = 0; offset < memory.size(); offset += stride)
        _mm_clflushopt(const_cast<std::byte*>(&memory[offset]));
}

} // namespace

void flushLines(std::span<const std::byte> memory, std::size_t stride) {
    static const bool unordered = hasClflushopt();
    if (unordered)
        flushUnordered(memory, stride);
    else
        for (std::size_t offset = 0; offset < memory.size(); offset += stride)
            _mm_clflush(&memory[offset]);
    _mm_mfence();
}

} // namespace latscope
