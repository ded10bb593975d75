#pragma once

#include "core/base/files.h"
#include "core/base/result.h"

#include <hwloc.h>

#include <memory>

namespace latscope {

struct HwlocDeleter {
    void operator()(hwloc_topology* topology) const { hwloc_topology_destroy(topology); }
    void operator()(hwloc_bitmap_s* bitmap) const { hwloc_bitmap_free(bitmap); }
};
using HwlocTopology = std::unique_ptr<hwloc_topology, HwlocDeleter>;
using HwlocBitmap = std::unique_ptr<hwloc_bitmap_s, HwlocDeleter>;

/// The whole machine, whatever our cpuset, loaded without hwloc's plugins.
Result<HwlocTopology> loadTopology(const Path& sysroot = {});

} // namespace latscope
