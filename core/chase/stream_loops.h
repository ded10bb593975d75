#pragma once

// The bodies of the stream kernels. They take the instruction set of the function that they are inlined into.

#include "core/chase/stream.h"

namespace latscope {

#ifdef _MSC_VER
/// MSVC has no vector types, so this is left to its vectoriser.
template <std::size_t Words>
struct WordVector {
    std::uint64_t words[Words];

    std::uint64_t operator[](std::size_t i) const { return words[i]; }
    WordVector& operator+=(const WordVector& other) {
        for (std::size_t i = 0; i < Words; ++i)
            words[i] += other.words[i];
        return *this;
    }
    friend WordVector operator+(WordVector left, const WordVector& right) { return left += right; }
};
using Vector128 = WordVector<2>;
using Vector256 = WordVector<4>;
using Vector512 = WordVector<8>;
#else
using Vector128 [[gnu::vector_size(16)]] = std::uint64_t;
using Vector256 [[gnu::vector_size(32)]] = std::uint64_t;
using Vector512 [[gnu::vector_size(64)]] = std::uint64_t;
#endif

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
