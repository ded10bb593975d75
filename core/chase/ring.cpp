#include "core/chase/ring.h"

#include <algorithm>
#include <new>
#include <numeric>
#include <random>
#include <vector>

namespace latscope {

const Link* buildRing(std::span<std::byte> memory, std::uint64_t seed, std::size_t stride) {
    std::mt19937_64 random(seed);
    std::vector<std::uint32_t> order;
    Link head{};
    Link* last = &head;
    for (std::size_t window = 0; window + stride <= memory.size(); window += ringWindow) {
        order.resize(std::min(ringWindow, memory.size() - window) / stride);
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin() + 1, order.end(), random);
        for (const auto line : order) {
            auto* link = new (&memory[window + line * stride]) Link{};
            last->next = link;
            last = link;
        }
    }
    last->next = head.next;
    return head.next;
}

const Link* chase(const Link* start, std::size_t loads) {
    // Volatile, so that the loads happen here even when the caller ignores the result.
    const volatile Link* link = start;
    for (; loads >= 8; loads -= 8)
        link = link->next->next->next->next->next->next->next->next;
    for (; loads > 0; --loads)
        link = link->next;
    return const_cast<const Link*>(link);
}

} // namespace latscope
