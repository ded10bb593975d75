#pragma once

#include "core/recording/writer.h"

namespace latscope::test {

/// A capture simple enough to check by hand: each CPU counts instructions, cycles and page faults, and so has `ipc` and
/// `page_faults_per_s`. With up to 7 CPUs a file stores levels from 2, up to 23 from 1, and beyond that all of them.
class Ruler {
public:
    struct Counts {
        std::uint64_t instructions = 0;
        std::uint64_t cycles = 0;
        std::uint64_t faults = 0;
    };
    using CountsOf = std::function<Counts(std::uint32_t cpu)>;

    explicit Ruler(std::uint32_t cpus, Duration interval = 10ms, PlanId id = PlanId{1}, Duration start = {});

    /// Gives the sink the plan and its baseline.
    Result<void> begin(CaptureSink& sink) const;
    /// Gives it the sample that ends an interval with these counts.
    Result<void> step(CaptureSink& sink, Duration length, const CountsOf& counts, std::uint64_t lost = 0);
    /// Intervals of the nominal length. In the i-th of the plan, CPU c takes 2,000 cycles for 1,000 * (c + 1) + i
    /// instructions, and i % 3 faults.
    Result<void> stepRegularly(CaptureSink& sink, std::size_t intervals);

    Plan plan;
    Sample sample;
};

/// A finished recording of regular intervals of 10 ms.
Result<void> writeRuler(const Path& path, std::uint32_t cpus, std::size_t intervals, const RecordingInfo& info = {});

} // namespace latscope::test
