#pragma once

#include "core/catalog/planner.h"
#include "core/collect/open_group.h"

namespace latscope {

/// Finds out by counting what a draft's bank can really have.
class BankTrial {
public:
    BankTrial(CounterHost& host, const Draft& draft, std::size_t bank, const PmuInventory& pmus, BankLimits& limits);

    /// True if the bank stands as drafted. Otherwise the limits have grown, and the planner must try again.
    bool passes();

private:
    [[nodiscard]] EventTarget targetAt(const Site& site) const;
    /// Runs `work` where the site counts: a process's events count only while the thread that opened them runs.
    bool at(const Site& site, bool pinned, const std::function<void()>& work);

    bool findSite();
    Result<void> tryToRun(const Bundle& bundle);
    bool groupRuns(const Bundle& group);
    std::optional<std::vector<std::uint64_t>> countUnder(TrialLoad load, const EventGroup& events, const Site& site);
    bool groupCounts(const Bundle& group);
    bool occupancyIsExact(const Candidate& occupancy);
    bool pmmHasTraffic(const Bundle& events);

    [[nodiscard]] Refusal refusalFor(const Error& error) const;
    [[nodiscard]] Bundle eventsChecked(EventCheck check) const;

    CounterHost& host_;
    const Bank& bank_;
    const BankDraft& draft_;
    bool virtualized_;
    bool pmmModules_;
    BankLimits& limits_;
    const Site* site_ = nullptr;
};

} // namespace latscope
