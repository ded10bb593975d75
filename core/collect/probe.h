#pragma once

#include "core/collect/sampler.h"

#include <memory>

namespace latscope {

/// Times short pointer chases through DRAM on each CPU, with no counters and no privilege.
Result<std::unique_ptr<Sampler>> openProbe(const Request& request);

/// The time between one CPU's bursts: at least 100 ms, and in step with the interval, so each holds equally many.
Duration probePeriod(Duration interval, std::size_t cpus, bool onBattery);

struct Burst {
    Duration time{};
    std::uint64_t segments = 0;
};

/// Adds up a burst's equal segments, less any that an interrupt or another thread stretched.
Burst keepUndisturbed(std::span<Duration> segments);

} // namespace latscope
