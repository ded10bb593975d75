#include "core/chase/rally.h"

namespace latscope {

std::optional<Duration> Rally::lead(SteadyClock::time_point deadline) {
    // Far more tries than fit in the slowest hand-over, and far fewer than fit in a time slice.
    constexpr std::uint32_t patience = 8192;
    auto& turn = lines_[volleys_++ % lineCount].turn;
    bool stalled = false;
    const auto serve = [&] {
        for (std::uint32_t tries = 1;; ++tries) {
            if (Turn seen = Turn::Leader; turn.compare_exchange_strong(seen, Turn::Follower, std::memory_order_relaxed))
                return true;
            if (tries % patience != 0)
                continue;
            stalled = true;
            if (SteadyClock::now() > deadline)
                return false;
        }
    };

    // The first round trip only waits for the follower to reach this line.
    bool answered = serve();
    stalled = !answered;
    const auto before = SteadyClock::now();
    for (auto left = roundTrips_; answered && left > 0; --left)
        answered = serve();
    const auto time = SteadyClock::now() - before;
    if (!answered)
        finish();
    return stalled ? std::nullopt : std::optional(time);
}

void Rally::finish() {
    for (Line& line : lines_)
        line.turn = Turn::Finished;
}

void Rally::follow() {
    const auto answers = roundTrips_ + 1;
    for (std::size_t volley = 0;; ++volley) {
        auto& turn = lines_[volley % lineCount].turn;
        for (auto left = answers; left > 0;) {
            if (Turn seen = Turn::Follower; turn.compare_exchange_strong(seen, Turn::Leader, std::memory_order_relaxed))
                --left;
            else if (seen == Turn::Finished)
                return;
        }
    }
}

} // namespace latscope
