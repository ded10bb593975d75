#pragma once

#include "core/catalog/catalog.h"

namespace latscope {

/// How much of a PMU a group takes. A group at least as large in both ways as one that failed will fail too.
struct GroupShape {
    std::size_t events = 0;
    std::size_t generalCounters = 0;

    bool operator==(const GroupShape&) const = default;
};

/// An event of the catalogue, encoded for one PMU.
struct Candidate {
    const CatalogEvent* entry = nullptr;
    Event event;

    bool operator==(const Candidate& other) const { return entry == other.entry; }
};
using Bundle = std::vector<Candidate>;

/// The counters of one PMU that are really free, and the packing of events into them.
struct CounterBudget {
    std::uint32_t counters = 0; ///< 0 where events do not compete
    std::uint32_t usable = 0;   ///< how many of them one group may hold
    const CatalogEvent* watchdog = nullptr;
    std::vector<GroupShape> tooLarge;

    [[nodiscard]] GroupShape shapeOf(const Bundle& group) const;
    [[nodiscard]] bool fits(const Bundle& group) const;

    /// Joins bundles that each fit into as few groups as it can, keeping every bundle whole.
    [[nodiscard]] std::vector<Bundle> pack(std::vector<Bundle> bundles) const;
};

bool holds(const Bundle& group, const Bundle& bundle);
Bundle joined(Bundle group, const Bundle& bundle);

} // namespace latscope
