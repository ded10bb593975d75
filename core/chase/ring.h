#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace latscope {

/// A cache line that holds the address of the next one.
struct Link {
    const Link* next;
};

/// With every 64-byte line in use, the prefetcher fetches lines that the chase is about to need.
inline constexpr std::size_t ringStride = 256;
/// Shuffling across more than this would measure TLB misses too.
inline constexpr std::size_t ringWindow = 256 << 10;

/// Links one line of each `stride` bytes into a cycle that visits the windows in turn, each in a random order.
/// The cycle enters every window at its first byte.
const Link* buildRing(std::span<std::byte> memory, std::uint64_t seed, std::size_t stride = ringStride);

/// Makes `loads` dependent loads and returns where they ended.
const Link* chase(const Link* start, std::size_t loads);

/// Evicts one line of each `stride` bytes from every cache, and waits until they have gone.
void flushLines(std::span<const std::byte> memory, std::size_t stride = ringStride);

} // namespace latscope
