#pragma once

#include "core/doctor/trial.h"
#include "core/doctor/verification.h"

namespace latscope {

struct ChaseTiming {
    double nanoseconds = 0; ///< for each load, in the typical burst
    double ownShare = 1;    ///< of the time that passed, how much those loads account for
};

/// One CPU with a pointer chase on it and counters that watch it. Tests put a fake here.
class VerifyRig {
public:
    virtual ~VerifyRig() = default;

    /// Sends the CPU's plans and samples to `sink` until stopCounting().
    virtual Result<void> count(CaptureSink& sink) = 0;
    virtual void stopCounting() = 0;

    /// Starts to chase a ring of this size, and returns the time from which the caches are warm.
    virtual Result<WallTime> startChase(std::uint64_t bytes) = 0;
    virtual ChaseTiming finishChase() = 0;
};

/// Rings that fit one level of the CPU's caches and overflow the one before; none where no size can do both.
std::vector<VerifiedChase> chasesFor(const Machine& machine, const Cpu& cpu);

/// Runs those chases and compares the counters with them. Without counters, the chases are only timed.
Result<Verification> verifyWith(VerifyRig& rig, const Machine& machine, const Cpu& cpu, const TrialOptions& options);

/// The same on one CPU of the running machine. It takes about two seconds.
Result<Verification> verifyThisMachine(const TrialOptions& options);

} // namespace latscope
