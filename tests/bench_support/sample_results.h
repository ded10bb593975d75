#pragma once

#include "core/bench/results.h"

namespace latscope::test {

/// Invented results of all four benchmarks, for a machine that says it is synthetic. It has `sockets` times
/// `nodesPerSocket` nodes of `coresPerNode` cores, each core with two threads and each eight with an L3.
BenchResults sampleBenchResults(std::uint32_t sockets, std::uint32_t nodesPerSocket, std::uint32_t coresPerNode);

/// A ladder whose caches have these sizes and latencies, the last being memory.
std::vector<LadderPoint> sampleLadder(const std::vector<std::pair<double, double>>& levels, std::uint64_t largest,
                                      double noise = 0, std::uint32_t seed = 1);

} // namespace latscope::test
