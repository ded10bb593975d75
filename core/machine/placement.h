#pragma once

#include "core/machine/hwloc_topology.h"
#include "core/machine/machine.h"

#include <functional>
#include <span>

namespace latscope {

/// Puts threads on CPUs and memory on nodes of the running machine. Safe to share between threads.
class Placement {
public:
    static Result<Placement> create();

    Result<void> pinThisThread(CpuId cpu) const;

    /// Runs `work` on a thread pinned to the CPU, and waits for it.
    Result<void> runOn(CpuId cpu, const std::function<void()>& work) const;

    [[nodiscard]] bool isRunningOn(CpuId cpu) const;

    /// The CPUs that the calling thread may use: its affinity, which a cpuset and `taskset` both narrow.
    [[nodiscard]] CpuSet affinity() const;

    /// Asks for untouched pages to come from `node`. If that is refused, they land where they are first touched.
    Result<void> bindMemory(std::span<std::byte> memory, NodeId node) const;

    /// The nodes that hold the touched pages.
    [[nodiscard]] Result<std::set<NodeId>> nodesOf(std::span<const std::byte> memory) const;

private:
    explicit Placement(HwlocTopology topology) : topology_(std::move(topology)) {}

    HwlocTopology topology_;
};

} // namespace latscope
