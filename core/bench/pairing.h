#pragma once

#include "core/bench/results.h"

#include <functional>

namespace latscope::bench {

/// Two positions in a list of CPUs.
using CpuPair = std::pair<std::size_t, std::size_t>;
/// Pairs that have no core in common.
using Round = std::vector<CpuPair>;

/// Every pair of these CPUs once, in about as few rounds as can be. They are in topology order.
std::vector<Round> scheduleRounds(std::span<const Cpu> cpus);

/// Times these pairs side by side.
using TimePairs = std::function<std::vector<std::optional<Estimate>>(std::span<const CpuPair>)>;

/// How many pairs of `round` can run side by side and read as they do alone.
std::size_t harmlessWidth(const Round& round, const TimePairs& timePairs);

} // namespace latscope::bench
