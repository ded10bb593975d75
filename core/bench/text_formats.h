#pragma once

#include "core/bench/results.h"

namespace latscope {

/// One benchmark, which must have run, for a terminal of that width.
std::string benchmarkToTable(const BenchResults& results, Benchmark benchmark, std::size_t width = 120);

/// A row for each figure of each benchmark that has run, under one header.
std::string benchResultsToCsv(const BenchResults& results);

} // namespace latscope
