#pragma once

#include "core/capture/capture.h"
#include "core/capture/helper_stream.h"

namespace latscope {

/// The numbering and the clock of a capture, which run on across plans and restarts.
struct CaptureClock {
    PlanId lastPlan{};
    std::optional<Duration> origin;
    std::optional<Duration> lastTime;
    std::uint64_t nextTick = 0;
};

/// Joins the samples of a leading helper with those that the probe took at the same ticks.
class Merger {
public:
    /// `absences` explain what neither helper's plan will.
    Merger(CaptureClock& clock, Request request, std::vector<Absence> absences, std::string generation);

    /// How long a sample waits for the probe's, before the probe's last one stands in.
    static constexpr Duration patience = 300ms;

    /// Whether the leader's oldest sample can go.
    [[nodiscard]] static bool ready(const HelperStream& leader, const HelperStream* probe);

    /// Sends the leader's oldest sample to the sink, after a new plan if need be. True if it ends an interval.
    Result<bool> emit(HelperStream& leader, HelperStream* probe, CaptureSink& sink);

private:
    void rebuild(const Plan& leader, const Plan* probe);

    CaptureClock& clock_;
    std::uint64_t firstTick_;
    Request request_;
    std::vector<Absence> absences_;
    std::string generation_;
    std::shared_ptr<const Plan> leaderPlan_;
    std::shared_ptr<const Plan> probePlan_;
    std::optional<PlannedSample> latestProbe_;
    std::vector<std::size_t> probeWords_; ///< those that the merged plan keeps
    Plan plan_;
};

} // namespace latscope
