#include "core/machine/placement.h"

#include "core/machine/system.h"

#include <cerrno>
#include <thread>

namespace latscope {
namespace {

HwlocBitmap bitmapOf(std::uint32_t index) {
    HwlocBitmap bitmap(hwloc_bitmap_alloc());
    hwloc_bitmap_only(bitmap.get(), index);
    return bitmap;
}

template <class Id>
std::set<Id> idsIn(hwloc_const_bitmap_t bitmap) {
    std::set<Id> ids;
    for (int i = hwloc_bitmap_first(bitmap); i >= 0 && i < int(maxCpus); i = hwloc_bitmap_next(bitmap, i))
        ids.insert(Id(i));
    return ids;
}

} // namespace

Result<Placement> Placement::create() {
    auto topology = loadTopology();
    LATSCOPE_TRY(topology);
    return Placement(std::move(*topology));
}

Result<void> Placement::pinThisThread(CpuId cpu) const {
    if (hwloc_set_cpubind(topology_.get(), bitmapOf(raw(cpu)).get(), HWLOC_CPUBIND_THREAD) != 0)
        return systemFailure(fmt::format("cannot run on CPU {}", raw(cpu)));
    return {};
}

Result<void> Placement::runOn(CpuId cpu, const std::function<void()>& work) const {
    Result<void> pinned;
    try {
        std::thread([&] {
            pinned = pinThisThread(cpu);
            if (pinned)
                work();
        }).join();
    } catch (const std::system_error& error) {
        return failure("cannot start a thread: {}", error.what());
    }
    return pinned;
}

bool Placement::isRunningOn(CpuId cpu) const {
    const HwlocBitmap last(hwloc_bitmap_alloc());
    return hwloc_get_last_cpu_location(topology_.get(), last.get(), HWLOC_CPUBIND_THREAD) == 0 &&
           hwloc_bitmap_isset(last.get(), raw(cpu)) != 0;
}

CpuSet Placement::affinity() const {
    const HwlocBitmap bound(hwloc_bitmap_alloc());
    if (!threadAffinityLimitsPinning() || hwloc_get_cpubind(topology_.get(), bound.get(), HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_fill(bound.get());
    hwloc_bitmap_and(bound.get(), bound.get(), hwloc_topology_get_allowed_cpuset(topology_.get()));
    return idsIn<CpuId>(bound.get());
}

Result<void> Placement::bindMemory(std::span<std::byte> memory, NodeId node) const {
    if (hwloc_set_area_membind(topology_.get(), memory.data(), memory.size(), bitmapOf(raw(node)).get(),
                               HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_BYNODESET) != 0) {
        // Windows has no such call, which hwloc reports through errno alone.
        const std::error_code code(errno, std::generic_category());
        return Error{fmt::format("cannot place memory on node {}: {}", raw(node), code.message()), code};
    }
    return {};
}

Result<std::set<NodeId>> Placement::nodesOf(std::span<const std::byte> memory) const {
    const HwlocBitmap nodes(hwloc_bitmap_alloc());
    if (hwloc_get_area_memlocation(topology_.get(), memory.data(), memory.size(), nodes.get(),
                                   HWLOC_MEMBIND_BYNODESET) != 0)
        return systemFailure("cannot tell which node holds the memory");
    return idsIn<NodeId>(nodes.get());
}

} // namespace latscope
