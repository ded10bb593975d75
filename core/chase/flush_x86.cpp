#include "core/chase/ring.h"

#include <cpuid.h>
#include <immintrin.h>

namespace latscope {
namespace {

bool hasClflushopt() {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_CLFLUSHOPT) != 0;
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
