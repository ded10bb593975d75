#include "core/catalog/counter_budget.h"

#include <bit>

namespace latscope {
namespace {

/// The counters allowed to each event that finds no fixed counter. The watchdog is pinned, so it is seated first.
std::vector<std::uint32_t> generalDemands(const Bundle& group, const CatalogEvent* watchdog) {
    std::vector<std::uint32_t> demands;
    std::set<std::uint32_t> fixedTaken;
    const auto seat = [&](const CatalogEvent& event) {
        if (!event.fixed || !fixedTaken.insert(*event.fixed).second)
            demands.push_back(event.counters);
    };
    if (watchdog != nullptr)
        seat(*watchdog);
    for (const Candidate& candidate : group)
        seat(*candidate.entry);
    return demands;
}

/// Tries the most constrained events first, so the search seldom backtracks.
bool canSeat(std::span<const std::uint32_t> demands, std::uint32_t free) {
    if (demands.empty())
        return true;
    for (auto choices = demands.front() & free; choices != 0; choices &= choices - 1)
        if (canSeat(demands.subspan(1), free & ~(1U << std::countr_zero(choices))))
            return true;
    return false;
}

/// An uncore box has one filter register, which its events must agree on.
bool filtersAgree(const Bundle& group) {
    std::set<std::uint64_t> filters{0};
    for (const Candidate& candidate : group)
        filters.insert(candidate.event.config[1]);
    return filters.size() <= 2;
}

} // namespace

bool holds(const Bundle& group, const Bundle& bundle) {
    return std::ranges::all_of(bundle, [&](const Candidate& event) { return std::ranges::count(group, event) != 0; });
}

Bundle joined(Bundle group, const Bundle& bundle) {
    for (const Candidate& event : bundle)
        if (std::ranges::count(group, event) == 0)
            group.push_back(event);
    return group;
}

GroupShape CounterBudget::shapeOf(const Bundle& group) const {
    return {group.size(), generalDemands(group, watchdog).size()};
}

bool CounterBudget::fits(const Bundle& group) const {
    const auto shape = shapeOf(group);
    if (std::ranges::any_of(tooLarge, [&](const GroupShape& failed) {
            return shape.events >= failed.events && shape.generalCounters >= failed.generalCounters;
        }))
        return false;
    if (counters == 0)
        return true;
    auto demands = generalDemands(group, watchdog);
    std::ranges::sort(demands, {}, [](std::uint32_t allowed) { return std::popcount(allowed); });
    return demands.size() <= usable && filtersAgree(group) && canSeat(demands, (1U << counters) - 1);
}

std::vector<Bundle> CounterBudget::pack(std::vector<Bundle> bundles) const {
    std::ranges::stable_sort(bundles, std::greater{}, [&](const Bundle& b) { return shapeOf(b).generalCounters; });
    std::vector<Bundle> groups;
    for (const Bundle& bundle : bundles) {
        Bundle* best = nullptr;
        std::size_t fewestAdded = bundle.size() + 1;
        for (Bundle& group : groups) {
            const auto both = joined(group, bundle);
            if (both.size() - group.size() < fewestAdded && fits(both)) {
                fewestAdded = both.size() - group.size();
                best = &group;
            }
        }
        if (best != nullptr)
            *best = joined(*best, bundle);
        else
            groups.push_back(bundle);
    }
    return groups;
}

} // namespace latscope
