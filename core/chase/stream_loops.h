#pragma once

// The bodies of the stream kernels. They take the instruction set of the function that they are inlined into.

#include "core/chase/stream.h"

namespace latscope {

using Vector128 [[gnu::vector_size(16)]] = std::uint64_t;
using Vector256 [[gnu::vector_size(32)]] = std::uint64_t;
using Vector512 [[gnu::vector_size(64)]] = std::uint64_t;

template <class Vector>
[[gnu::always_inline]] inline std::uint64_t readLanes(const std::byte* first, std::size_t laneBytes) {
    const auto* words = reinterpret_cast<const Vector*>(first);
    const std::size_t lane = laneBytes / sizeof(Vector);
    Vector sum{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < streamStep / sizeof(Vector); ++i)
        sum += (words[i] + words[i + lane]) + (words[i + 2 * lane] + words[i + 3 * lane]);
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < sizeof(Vector) / sizeof(total); ++i)
        total += sum[i];
    return total;
}

template <class Vector>
[[gnu::always_inline]] inline void addLanes(std::byte* first, std::size_t laneBytes) {
    auto* words = reinterpret_cast<Vector*>(first);
    const std::size_t lane = laneBytes / sizeof(Vector);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < streamStep / sizeof(Vector); ++i) {
        words[i] += words[i + 2 * lane];
        words[i + lane] += words[i + 3 * lane];
    }
}

} // namespace latscope
