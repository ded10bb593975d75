#pragma once

// What hwloc leaves to each operating system and processor.

#include "core/machine/hwloc_topology.h"
#include "core/machine/machine.h"

namespace latscope {

/// A topology that is ready to load.
Result<HwlocTopology> startTopology();

/// Sets hwloc's sources before it loads. It is configured through the environment, so calls must not overlap.
Result<HwlocTopology> prepareTopology(const Path& sysroot);

/// Mends what hwloc has loaded.
void completeTopology(hwloc_topology_t topology);

/// False where a thread merely starts in one processor group, and may be pinned anywhere that its process may run.
bool threadAffinityLimitsPinning();

/// Fills in the kernel, offline CPUs, core kinds and whether this is a virtual machine.
void describeSystem(Machine& machine, const Path& sysroot);

} // namespace latscope
