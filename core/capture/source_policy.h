#pragma once

// Which helpers a capture needs, decided from the plan of the one that counts.

#include "core/capture/options.h"
#include "core/plan/plan.h"

namespace latscope {

/// Whether a password would buy something that was asked for and that only counters give.
bool privilegeWouldHelp(const Plan& unprivileged);

/// `counters` is null where none were asked for.
bool needsProbe(const CaptureOptions& options, const Plan* counters);

/// For a plan with nothing to count.
Error nothingToCount(const Plan& counters);

} // namespace latscope
