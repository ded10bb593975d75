#include "core/chase/ring.h"

namespace latscope {

void flushLines(std::span<const std::byte> memory, std::size_t stride) {
    for (std::size_t offset = 0; offset < memory.size(); offset += stride)
        asm volatile("dc civac, %0" : : "r"(&memory[offset]) : "memory");
    asm volatile("dsb ish" : : : "memory");
}

} // namespace latscope
