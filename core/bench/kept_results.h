#pragma once

#include "core/bench/results.h"

namespace latscope {

/// The results kept for the host that we run on, which `machine` describes. Nothing if there are none, if they cannot
/// be read, or if the hardware has changed since. Do not ask on behalf of a remote machine: its twin's would match.
std::optional<BenchResults> loadKeptResults(const Machine& machine);

/// Adds these results to those kept for this host, in one step, and returns them all.
Result<BenchResults> keepResults(const BenchResults& results);

/// The same processors, caches and memory, whatever the kernel and our cpuset.
bool sameHardware(const Machine& a, const Machine& b);

} // namespace latscope
