#pragma once

#include "core/capture/capture.h"

#include <functional>
#include <stop_token>

namespace latscope {

/// How a trial or a verification gets its counters, and how it is interrupted.
struct TrialOptions {
    /// Its elevate and prompt, and whatever says where to capture. The rest is replaced.
    CaptureOptions capture{.elevate = Elevate::Never};
    std::function<void(const Notice&)> onNotice = [](const Notice&) {};
    std::function<void(std::string_view json)> onRemoteEvidence = [](std::string_view) {};
    std::stop_token stop;
};

/// Has the helpers try every counter and the probe, and returns their plan. It waits for any password dialog.
Result<Plan> runTrial(const TrialOptions& options);

} // namespace latscope
