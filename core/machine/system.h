#pragma once

// What hwloc leaves to each operating system and processor.

#include "core/machine/hwloc_topology.h"
#include "core/machine/machine.h"

namespace latscope {

/// Sets hwloc's sources before it loads. It is configured through the environment, so calls must not overlap.
Result<HwlocTopology> prepareTopology(const Path& sysroot);

/// Fills in the kernel, offline CPUs, core kinds and whether this is a virtual machine.
void describeSystem(Machine& machine, const Path& sysroot);

} // namespace latscope
