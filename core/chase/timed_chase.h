#pragma once

#include "core/base/time.h"
#include "core/chase/ring.h"

#include <vector>

namespace latscope {

/// Dependent loads, and how long they took.
struct TimedLoads {
    Duration time{};
    std::size_t loads = 0;
};

/// A ring over the start of some memory, timed in the steady state of the caches. It grows in place, so what the
/// caches have learnt about one size serves the next.
class GrowingRing {
public:
    explicit GrowingRing(std::span<std::byte> memory);

    /// `bytes` is a multiple of ringStride, within the memory, and more than before.
    void growTo(std::size_t bytes);

    /// Visits every line at least once. Of a large ring only a few windows, spread over all of it, are chased and
    /// timed. The rest are loaded in their turn but many lines at once, which ages the caches alike in far less time.
    std::vector<TimedLoads> lap();

    [[nodiscard]] const Link* start() const;

private:
    std::span<std::byte> memory_;
    std::size_t bytes_ = 0;
    std::vector<Link*> tails_;              ///< the last link of each window
    std::vector<std::uint32_t> sweepOrder_; ///< offsets in a window
    std::size_t laps_ = 0;
};

/// A ring whose every load goes to memory, however large the caches are.
class ColdRing {
public:
    /// `memory` is a whole number of windows.
    explicit ColdRing(std::span<std::byte> memory);

    /// Chases the next window, then flushes it.
    TimedLoads step();

private:
    std::span<std::byte> memory_;
    std::size_t offset_ = 0;
};

} // namespace latscope
