#pragma once

#include "core/base/time.h"

namespace latscope {

/// Ticks at whole intervals from an epoch, so that lateness never adds up.
class Schedule {
public:
    Schedule(SteadyClock::time_point epoch, Duration interval) : epoch_(epoch), interval_(interval) {}

    [[nodiscard]] SteadyClock::time_point epoch() const { return epoch_; }
    [[nodiscard]] Duration interval() const { return interval_; }
    [[nodiscard]] std::uint64_t lastTick() const { return next_ - 1; }
    [[nodiscard]] SteadyClock::time_point due() const { return epoch_ + std::int64_t(next_) * interval_; }

    /// Takes the tick nearest to `now`. Those before it are skipped, and the next is at least half an interval away.
    std::uint64_t take(SteadyClock::time_point now) {
        next_ = std::max(next_, std::uint64_t((now - epoch_ + interval_ / 2) / interval_) + 1);
        return lastTick();
    }

private:
    SteadyClock::time_point epoch_;
    Duration interval_;
    std::uint64_t next_ = 1;
};

} // namespace latscope
