#pragma once

#include "core/capture/capture.h"
#include "core/recording/contents.h"

namespace latscope::test {

/// One interval in which one CPU's L1 miss latency is far above any other value in the recording.
struct Spike {
    CpuId cpu{};
    Duration time{}; ///< the interval that holds this time
    double nanoseconds = 900;
};

/// A Cascade Lake server under a noisy load that changes phase, with idle CPUs and a few gaps.
struct Synthetic {
    std::uint32_t cpus = 16; ///< even, from 2 to 1,024; two sockets from 16 and four from 512
    Duration length = 1min;
    Duration interval = 100ms;
    MetricGroups groups{MetricGroup::Latency, MetricGroup::Cache, MetricGroup::Memory};
    bool perChannel = false;
    bool gaps = true; ///< lost samples, counters without a turn, and a CPU that goes offline for a while
    std::optional<Spike> spike;
    std::uint64_t seed = 1;
};

/// Raw counts for a real plan, sample by sample: for a test that feeds a sink at its own pace.
class Generator {
public:
    explicit Generator(const Synthetic& synthetic);
    ~Generator();

    [[nodiscard]] const Plan& plan() const;
    /// The first is the baseline, at time 0. Valid until the next call; it goes on past the length.
    const Sample& next();
    /// The name of the phase that began in the last interval, if one did.
    [[nodiscard]] std::string_view begunJob() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Replaces `path` through the real writer, marked as synthetic and with a marker at some changes of phase.
Result<void> writeSynthetic(const Path& path, const Synthetic& synthetic, const Progress& progress = {});

} // namespace latscope::test
