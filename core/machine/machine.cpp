#include "core/machine/machine.h"

#include "core/base/json.h"

namespace latscope {

CpuSet Machine::online() const {
    CpuSet ids;
    for (const Cpu& cpu : cpus)
        ids.insert(cpu.id);
    return ids;
}

std::vector<SocketId> Machine::sockets() const {
    std::set<SocketId> ids;
    for (const Cpu& cpu : cpus)
        ids.insert(cpu.socket);
    return {ids.begin(), ids.end()};
}

std::size_t Machine::coreCount() const {
    return std::size_t(std::ranges::count(cpus, 0U, &Cpu::thread));
}

const Cpu* Machine::find(CpuId id) const {
    const auto found = std::ranges::find(cpus, id, &Cpu::id);
    return found == cpus.end() ? nullptr : &*found;
}

std::string Machine::summary() const {
    const auto socketCount = sockets().size();
    return fmt::format("{}, {}{} CPU{}", model.name.empty() ? "Unnamed processor" : model.name,
                       socketCount > 1 ? fmt::format("{} sockets, ", socketCount) : "", cpus.size(),
                       cpus.size() == 1 ? "" : "s");
}

// Recordings hold these names: a new member needs a default, and an old one keeps its name.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CpuModel, vendor, name, family, model, stepping)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cpu, id, socket, node, l3, core, thread, kind, allowed, l1Bytes,
                                                l2Bytes, l3Bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MemoryNode, id, bytes, kind, hasCpus, allowed)

void to_json(Json& json, const Machine& machine) {
    json = {{"model", machine.model},
            {"kernel", machine.kernel},
            {"virtualized", machine.virtualized},
            {"socketsKnown", machine.socketsKnown},
            {"cpus", machine.cpus},
            {"offline", machine.offline},
            {"nodes", machine.nodes}};
}

void from_json(const Json& json, Machine& machine) {
    json.at("model").get_to(machine.model);
    json.at("kernel").get_to(machine.kernel);
    json.at("virtualized").get_to(machine.virtualized);
    json.at("socketsKnown").get_to(machine.socketsKnown);
    json.at("cpus").get_to(machine.cpus);
    json.at("offline").get_to(machine.offline);
    json.at("nodes").get_to(machine.nodes);

    CpuSet seen = machine.offline;
    for (const Cpu& cpu : machine.cpus)
        if (!seen.insert(cpu.id).second || cpu.core >= maxCpus || cpu.l3 >= maxCpus || cpu.thread >= maxCpus)
            throw std::invalid_argument(fmt::format("CPU {} is listed twice or out of range", raw(cpu.id)));
    if (machine.cpus.empty() || raw(*seen.rbegin()) >= maxCpus || machine.nodes.size() > maxCpus)
        throw std::invalid_argument(fmt::format("a machine has 1 to {} CPUs", maxCpus));
}

} // namespace latscope
