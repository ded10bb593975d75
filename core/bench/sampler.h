#pragma once

#include "core/bench/results.h"
#include "core/chase/timed_chase.h"

#include <functional>
#include <mutex>

namespace latscope::bench {

/// The median and quartiles of one or more values.
Estimate estimateOf(std::vector<double> values);

/// The same without the first third of the samples, which is warm-up.
Estimate warmEstimateOf(std::span<const double> samples);

/// Whether the warm samples have stopped drifting, and are enough to fix their median to about 2%.
bool hasSettled(std::span<const double> samples);

/// The least time that the steady clock can tell, which is no less than the cost of reading it.
Duration measureClockStep();

struct Effort {
    std::size_t fewestSamples = 6;
    Duration patience{}; ///< after this, an estimate is taken as it stands
};

/// Samples until estimates are stable, and notices what disturbs them. Threads may share one.
class Sampler {
public:
    explicit Sampler(Duration clockStep) : clockStep_(clockStep) {}

    /// `sample` gives nothing when it has no more to give. So does this, if that is before the fewest samples.
    std::optional<Estimate> settle(const Effort& effort, const std::function<std::optional<double>()>& sample);

    /// Nanoseconds a load, over as many calls of `timed` as fill `least` and outlast the clock's step many times.
    /// Stretches during which the thread lost its CPU are left out.
    [[nodiscard]] double nsPerLoad(const std::function<std::vector<TimedLoads>()>& timed, Duration least = {}) const;

    [[nodiscard]] Duration clockStep() const { return clockStep_; }

    /// Call it when no thread is sampling.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    Duration clockStep_;
    std::mutex mutex_;
    std::size_t estimates_ = 0;
    std::size_t unsettled_ = 0;
    Duration elapsed_{};
    Duration running_{};
};

} // namespace latscope::bench
