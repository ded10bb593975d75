#pragma once

#include "core/catalog/counter_budget.h"

namespace latscope {

/// What trials have shown about one bank's PMU.
struct BankLimits {
    std::optional<Refusal> refused;
    std::map<std::string, Refusal, std::less<>> refusedEvents; ///< by vendor name
    std::vector<GroupShape> tooLarge;
    bool userOnly = false;
};

using BankKey = std::pair<std::string, Scope>;
using Limits = std::map<BankKey, BankLimits>;

/// What a trial needs to know about a bank beyond the plan.
struct BankDraft {
    const PmuTable* table = nullptr;
    CounterBudget budget;
    Duration rotation{};
    std::vector<Bundle> groups;
};

struct Draft {
    Plan plan;
    std::vector<BankDraft> banks; ///< parallel to plan.banks
};

/// Decides what to count, and says why each other metric is absent. Pure: without limits it predicts what a
/// privileged helper would get, and a helper calls it again with what each trial taught.
Draft planCounters(const Machine& machine, const PmuInventory& pmus, const Catalog& catalog, const Request& request,
                   const Limits& limits = {});

} // namespace latscope
