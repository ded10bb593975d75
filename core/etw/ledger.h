#pragma once

#include "core/base/time.h"
#include "core/etw/record.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

namespace latscope::etw {

/// What one CPU has counted since the trace began.
struct Account {
    Duration enabled{};
    Duration running{}; ///< less than `enabled` by the time whose counts are unknown
    Counts counts{};

    bool operator==(const Account&) const = default;
};

/// Turns the stream of records into each CPU's account at a chosen moment. Records and questions may come from
/// different threads.
class Ledger {
public:
    /// `watched` has an entry for each online CPU.
    Ledger(const std::vector<bool>& watched, std::size_t sources, std::int64_t ticksPerSecond);

    void take(const void* eventRecord);

    /// The next settle() is to give each CPU's account at its first switch from this time on.
    void mark(Ticks time);

    /// True once every watched CPU has switched since the mark.
    bool awaitSwitches(Duration patience);

    /// For a CPU that has not switched since the mark, it is the account at its latest switch. If there is none since
    /// the last call either, time has passed for it without running.
    std::vector<Account> settle();

    [[nodiscard]] bool sawLoss() const;

private:
    struct Page {
        bool watched = false;
        std::optional<SwitchRecord> latest;
        Account account;
        std::optional<Account> atMark;
        Duration settledUpTo{};
        Duration silence{};
    };

    void enter(const SwitchRecord& record);
    [[nodiscard]] Duration between(Ticks earlier, Ticks later) const;

    std::size_t sources_;
    std::int64_t ticksPerSecond_;
    mutable std::mutex mutex_;
    std::condition_variable complete_;
    std::vector<Page> pages_;
    std::optional<Ticks> mark_;
    Duration sinceLastMark_{};
    std::size_t awaited_ = 0;
    bool loss_ = false;
};

} // namespace latscope::etw
