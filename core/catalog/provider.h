#pragma once

#include "core/catalog/planner.h"

namespace latscope {

/// Whether the kernel drives a core PMU by its architectural features alone.
inline bool lacksModelSupport(const Pmu& pmu) {
    return pmu.driver.starts_with("generic");
}

/// A catalogue table matched with the PMUs that it describes: what becomes one bank.
class Provider {
public:
    /// `boxes` is not empty, and all of them share a format.
    Provider(const PmuTable& table, std::vector<const Pmu*> boxes, Scope scope, const Machine& machine,
             bool nmiWatchdog, const Limits& limits);

    [[nodiscard]] const PmuTable& table() const { return *table_; }
    [[nodiscard]] Scope scope() const { return scope_; }
    /// The online CPUs on which its events can be opened.
    [[nodiscard]] const CpuSet& cpus() const { return cpus_; }

    /// The first recipe that can be counted, unless a later one needs no further counter; or why there is none.
    [[nodiscard]] std::variant<const Recipe*, Refusal> recipeFor(Metric metric) const;

    void add(Metric metric, const Recipe& recipe) { chosen_[metric] = &recipe; }
    void remove(Metric metric) { chosen_.erase(metric); }
    [[nodiscard]] const std::map<Metric, const Recipe*>& chosen() const { return chosen_; }

    /// Whether every group gets two turns on the counters in each interval.
    [[nodiscard]] bool keepsUpWith(Duration interval) const;

    /// The chosen recipes as a bank with sites on `cpus`.
    [[nodiscard]] std::pair<Bank, BankDraft> build(const CpuSet& cpus) const;

private:
    [[nodiscard]] std::variant<Candidate, Refusal> encode(const CatalogEvent& entry) const;
    [[nodiscard]] std::optional<Refusal> refusalOf(const Recipe& recipe) const;
    [[nodiscard]] Bundle bundleOf(const RecipePart& part) const;
    [[nodiscard]] bool alreadyCounts(const Recipe& recipe) const;
    [[nodiscard]] Cause tooFewCounters() const { return virtualized_ ? Cause::PartialVpmu : Cause::PmuBusy; }
    [[nodiscard]] std::vector<Bundle> bundles() const;
    [[nodiscard]] std::vector<Bundle> groups() const { return budget_.pack(bundles()); }
    [[nodiscard]] Formula formulaOf(Metric metric, const Recipe& recipe, const std::vector<Bundle>& groups) const;
    [[nodiscard]] std::vector<Site> sitesOn(const CpuSet& cpus) const;

    const PmuTable* table_;
    std::vector<const Pmu*> boxes_;
    Scope scope_;
    bool virtualized_;
    std::string name_;
    CpuSet cpus_;
    BankLimits limits_;
    CounterBudget budget_;
    std::map<Metric, const Recipe*> chosen_;
};

} // namespace latscope
