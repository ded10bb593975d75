#pragma once

#include "core/bench/results.h"

namespace latscope::bench {

/// The working sets of a ladder: at least 64, from 4 KiB to about `largest`, in even steps within each doubling.
std::vector<std::uint64_t> ladderSizes(std::uint64_t largest);

/// Finds the plateaus in the points alone. The caches that `cpu` reports only help to name them.
std::vector<LadderLevel> findLevels(std::span<const LadderPoint> points, const Cpu& cpu);

} // namespace latscope::bench
