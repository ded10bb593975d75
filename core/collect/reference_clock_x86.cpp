#include "core/collect/reference_clock.h"

#include "core/base/intrinsics_x86.h"
#include "core/base/time.h"

#include <limits>
#include <thread>

namespace latscope {
namespace {

struct ClockPair {
    SteadyClock::time_point time;
    std::uint64_t ticks = 0;
};

/// The tightest of several tries, so that an interrupt between the two clocks does not count.
ClockPair readBothClocks() {
    ClockPair best;
    auto narrowest = std::numeric_limits<std::uint64_t>::max();
    for (int attempt = 0; attempt < 16; ++attempt) {
        const std::uint64_t before = __rdtsc();
        const auto time = SteadyClock::now();
        if (const std::uint64_t width = __rdtsc() - before; width < narrowest) {
            narrowest = width;
            best = {time, before + width / 2};
        }
    }
    return best;
}

} // namespace

double measureReferenceGhz() {
    const auto start = readBothClocks();
    std::this_thread::sleep_for(5ms);
    const auto end = readBothClocks();
    return double(end.ticks - start.ticks) / double(Duration(end.time - start.time).count());
}

} // namespace latscope
