#pragma once

#include "core/catalog/planner.h"

namespace latscope::test {

/// One processor of a generation, with its PMUs as Linux 6.12 shows them. Written from the kernel's drivers and the
/// vendors' lists, not from the catalogue.
struct KnownProcessor {
    std::string generation;
    CpuModel model;
    std::string vendorList; ///< the file of reference/vendor-events
    std::vector<Pmu> pmus;  ///< a name that ends in '_' stands for several boxes
    std::string metrics;    ///< what it can measure with two sockets, beyond IPC and the os group
    std::string labProfile; ///< an emulated machine of the same model, if there is one
};

const std::vector<KnownProcessor>& knownProcessors();

struct Topology {
    std::uint32_t sockets = 2;
    std::uint32_t cores = 3;
    std::uint32_t threads = 2;
    std::uint32_t idStep = 1; ///< between CPU ids, and between socket ids
};

/// All that the planner takes, for a test to change.
struct Scene {
    explicit Scene(std::string_view generation, Topology topology = {});

    void removePmus(std::string_view prefix);
    Pmu& pmu(std::string_view name);
    [[nodiscard]] Draft draft() const;
    [[nodiscard]] Plan plan() const { return draft().plan; }

    Machine machine;
    PmuInventory inventory;
    Request request{
        .groups = {MetricGroup::Latency, MetricGroup::Cache, MetricGroup::Memory, MetricGroup::Io, MetricGroup::Stalls},
        .interval = 1s};
    Limits limits;
};

/// Null if the plan has no bank of that PMU.
const Bank* bankOf(const Plan& plan, std::string_view pmu);

/// The cause's name, or "measured".
std::string fateOf(const Plan& plan, Metric metric);

} // namespace latscope::test
