#pragma once

#include "core/wire/frame.h"
#include "core/wire/messages.h"

#include <deque>
#include <memory>

namespace latscope {

struct PlannedSample {
    std::shared_ptr<const Plan> plan;
    Sample sample;
    SteadyClock::time_point arrived;
};

/// What one helper has said so far. Its frames are untrusted input.
struct HelperStream {
    bool greeted = false;
    bool awaitingPlan = false; ///< until it comes, samples belong to an earlier request and are dropped
    bool replanning = false;
    std::shared_ptr<const Plan> plan;
    std::optional<Error> refusal;
    std::optional<std::string> done; ///< with the helper's notice
    std::optional<std::string> evidence;
    std::optional<std::string> remark;
    std::deque<PlannedSample> samples;
    Duration cpuTime{};

    /// Forgets the last request's state.
    void expectPlan();

    /// An error means that the helper broke the protocol.
    Result<void> accept(const Frame& frame);
};

} // namespace latscope
