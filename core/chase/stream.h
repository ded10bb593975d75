#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace latscope {

/// One core keeps more misses in flight over several sequential streams than over one.
inline constexpr std::size_t streamLanes = 4;
/// How far one call of a kernel advances each lane.
inline constexpr std::size_t streamStep = 2048;

/// Loops that move memory as fast as one instruction set can. Their lanes start at `first`, `laneBytes` apart, and
/// are aligned to 64 bytes.
struct StreamKernels {
    std::string_view name;
    /// Reads every lane, and returns the sum of its 64-bit words.
    std::uint64_t (*read)(const std::byte* first, std::size_t laneBytes);
    /// Adds the last two lanes to the first two, so memory sees two reads for each write.
    void (*add)(std::byte* first, std::size_t laneBytes);
};

/// Those that this processor and its operating system can run, the widest first.
std::vector<StreamKernels> streamKernels();

} // namespace latscope
