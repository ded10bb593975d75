#pragma once

#include "core/base/time.h"

#include <array>
#include <atomic>
#include <optional>

namespace latscope {

/// Two threads that hand a cache line back and forth by compare-and-swap. One leads and the other follows.
class Rally {
public:
    /// Lines have different homes in a sliced cache, so each volley takes the next of this many.
    static constexpr std::size_t lineCount = 16;

    explicit Rally(std::uint32_t roundTrips) : roundTrips_(roundTrips) {}

    /// Times one volley of round trips. Nothing if the follower was kept from its CPU during it; if that lasts past
    /// `deadline`, the rally is finished.
    std::optional<Duration> lead(SteadyClock::time_point deadline);
    /// Lets the follower return. For the leader to call.
    void finish();
    /// Answers the leader until the rally is finished.
    void follow();

private:
    enum class Turn : std::uint32_t { Follower, Leader, Finished };
    /// Far enough apart that no prefetcher takes one line with another.
    struct alignas(256) Line {
        std::atomic<Turn> turn = Turn::Follower;
    };

    std::array<Line, lineCount> lines_;
    std::uint32_t roundTrips_;
    std::size_t volleys_ = 0;
};

} // namespace latscope
