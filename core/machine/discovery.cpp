#include "core/base/text.h"
#include "core/machine/system.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

namespace latscope {
namespace {

std::string infoOf(hwloc_obj_t object, const char* name) {
    for (; object != nullptr; object = object->parent)
        if (const char* value = hwloc_obj_get_info_by_name(object, name))
            return std::string(trim(value));
    return {};
}

CpuModel modelOf(hwloc_obj_t unit) {
    const auto number = [&](const char* name) { return std::uint32_t(parseUnsigned(infoOf(unit, name)).value_or(0)); };
    if (const auto implementer = infoOf(unit, "CPUImplementer"); !implementer.empty()) {
        const auto name = infoOf(unit, "CPUModel");
        return {.vendor = implementer,
                .name = name.empty() ? fmt::format("Arm {} part {}", implementer, infoOf(unit, "CPUPart")) : name,
                .model = number("CPUPart"),
                .stepping = number("CPURevision")};
    }
    return {infoOf(unit, "CPUVendor"), infoOf(unit, "CPUModel"), number("CPUFamilyNumber"), number("CPUModelNumber"),
            number("CPUStepping")};
}

/// The nearest node. hwloc lists a CPU's ordinary memory before any other tier attached at the same place.
NodeId nodeOf(hwloc_obj_t unit) {
    hwloc_obj_t object = unit;
    while (object != nullptr && object->memory_arity == 0)
        object = object->parent;
    while (object != nullptr && object->type != HWLOC_OBJ_NUMANODE)
        object = object->memory_first_child;
    return NodeId(object != nullptr ? object->os_index : 0);
}

/// Numbers objects in the order they are first met.
class Numbering {
public:
    std::uint32_t operator()(hwloc_obj_t object) {
        return numbers_.try_emplace(object, std::uint32_t(numbers_.size())).first->second;
    }

private:
    std::map<hwloc_obj_t, std::uint32_t> numbers_;
};

void addCpus(Machine& machine, hwloc_topology_t topology) {
    std::vector<std::pair<SocketId, hwloc_obj_t>> units;
    for (hwloc_obj_t unit = nullptr; (unit = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, unit)) != nullptr;) {
        const auto* package = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, unit);
        machine.socketsKnown &= package != nullptr && package->os_index != HWLOC_UNKNOWN_INDEX;
        if (unit->os_index < maxCpus)
            units.emplace_back(SocketId(machine.socketsKnown ? package->os_index : 0), unit);
    }
    if (machine.socketsKnown)
        std::ranges::stable_sort(units, {}, [](const auto& unit) { return unit.first; });

    Numbering l3Groups;
    Numbering cores;
    for (const auto& entry : units) {
        hwloc_obj_t unit = entry.second;
        const auto ancestor = [&](hwloc_obj_type_t type) {
            return hwloc_get_ancestor_obj_by_type(topology, type, unit);
        };
        const auto cacheBytes = [&](hwloc_obj_type_t type) -> std::uint64_t {
            return ancestor(type) != nullptr ? ancestor(type)->attr->cache.size : 0;
        };
        Cpu cpu{.id = CpuId(unit->os_index),
                .socket = machine.socketsKnown ? entry.first : SocketId{},
                .node = nodeOf(unit),
                .l3 =
                    l3Groups(ancestor(ancestor(HWLOC_OBJ_L3CACHE) != nullptr ? HWLOC_OBJ_L3CACHE : HWLOC_OBJ_PACKAGE)),
                .core = cores(ancestor(HWLOC_OBJ_CORE) != nullptr ? ancestor(HWLOC_OBJ_CORE) : unit),
                .allowed = hwloc_bitmap_isset(hwloc_topology_get_allowed_cpuset(topology), unit->os_index) != 0,
                .l1Bytes = cacheBytes(HWLOC_OBJ_L1CACHE),
                .l2Bytes = cacheBytes(HWLOC_OBJ_L2CACHE),
                .l3Bytes = cacheBytes(HWLOC_OBJ_L3CACHE)};
        if (!machine.cpus.empty() && machine.cpus.back().core == cpu.core)
            cpu.thread = machine.cpus.back().thread + 1;
        machine.cpus.push_back(cpu);
    }
}

/// Favoured cores of an ordinary CPU differ in clock alone, so only different caches make different kinds.
void guessCoreKinds(Machine& machine, hwloc_topology_t topology) {
    const int kinds = hwloc_cpukinds_get_nr(topology, 0);
    const HwlocBitmap fastest(hwloc_bitmap_alloc());
    int efficiency = -1;
    if (kinds < 2 ||
        hwloc_cpukinds_get_info(topology, unsigned(kinds - 1), fastest.get(), &efficiency, nullptr, nullptr, 0) != 0 ||
        efficiency < 0)
        return;
    const Cpu* reference = machine.find(CpuId(hwloc_bitmap_first(fastest.get())));
    const auto alike = [&](const Cpu& cpu) {
        return std::tie(cpu.l1Bytes, cpu.l2Bytes) == std::tie(reference->l1Bytes, reference->l2Bytes);
    };
    if (reference == nullptr || std::ranges::all_of(machine.cpus, alike))
        return;
    for (Cpu& cpu : machine.cpus)
        cpu.kind = alike(cpu) ? CoreKind::Performance : CoreKind::Efficiency;
}

void addNodes(Machine& machine, hwloc_topology_t topology) {
    std::set<NodeId> withCpus;
    for (const Cpu& cpu : machine.cpus)
        withCpus.insert(cpu.node);
    for (hwloc_obj_t node = nullptr;
         (node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node)) != nullptr;)
        machine.nodes.push_back(
            {.id = NodeId(node->os_index),
             .bytes = node->attr->numanode.local_memory,
             .kind = node->subtype != nullptr ? node->subtype : "",
             .hasCpus = withCpus.contains(NodeId(node->os_index)),
             .allowed = hwloc_bitmap_isset(hwloc_topology_get_allowed_nodeset(topology), node->os_index) != 0});
    std::ranges::sort(machine.nodes, {}, &MemoryNode::id);
}

} // namespace

Result<HwlocTopology> startTopology() {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0)
        return systemFailure("cannot start hwloc");
    // The x86 component would visit every CPU to run CPUID, disturbing them all for what the system already says.
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    return HwlocTopology(topology);
}

Result<HwlocTopology> loadTopology(const Path& sysroot) {
    // Given a root without sysfs, hwloc would quietly describe the running machine.
    if (!sysroot.empty() && listDirectory(sysroot / "sys/devices/system/cpu").empty())
        return failure("{} has no sys/devices/system/cpu, so it is not a copy of a machine's /sys and /proc",
                       toText(sysroot));

    static std::mutex environment;
    const std::scoped_lock lock(environment);
    auto topology = prepareTopology(sysroot);
    LATSCOPE_TRY(topology);
    hwloc_topology_set_flags(topology->get(), HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    if (hwloc_topology_load(topology->get()) != 0)
        return systemFailure("cannot read the machine's topology");
    completeTopology(topology->get());
    return topology;
}

Result<Machine> discoverMachine(const Path& sysroot) {
    const auto topology = loadTopology(sysroot);
    LATSCOPE_TRY(topology);
    Machine machine;
    machine.model = modelOf(hwloc_get_obj_by_type(topology->get(), HWLOC_OBJ_PU, 0));
    addCpus(machine, topology->get());
    if (machine.cpus.empty())
        return failure("the machine's topology lists no CPU");
    guessCoreKinds(machine, topology->get());
    addNodes(machine, topology->get());
    describeSystem(machine, sysroot);
    return machine;
}

} // namespace latscope
