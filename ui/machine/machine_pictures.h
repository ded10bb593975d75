#pragma once

#include "core/bench/results.h"
#include "ui/theme/picture.h"

namespace latscope {

// Each picture holds a copy of what it shows, with the machine, method, warnings, time and version.
// `presentGbps` is the whole machine's bandwidth, to mark on the loaded-latency curve.

Picture benchPicture(const BenchResults& results, Benchmark benchmark, std::optional<double> presentGbps = {});

/// One for each benchmark that has run.
std::vector<Picture> benchPictures(const BenchResults& results, std::optional<double> presentGbps = {});

/// All four on one sheet.
Picture benchOverviewPicture(const BenchResults& results, std::optional<double> presentGbps = {});

/// When the latest of the benchmarks ran, in local time. Empty if none has.
QString benchTimeText(const BenchResults& results);

} // namespace latscope
