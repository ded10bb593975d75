#include "core/bench/rig.h"

#include "core/bench/host.h"

#include <cstring>

namespace latscope::bench {
namespace {

constexpr std::uint64_t hugePageBytes = 2 * mebibyte;

void addOnce(std::vector<std::string>& sentences, std::string sentence) {
    if (std::ranges::count(sentences, sentence) == 0)
        sentences.push_back(std::move(sentence));
}

} // namespace

std::vector<CpuId> idsOf(std::span<const Cpu> cpus) {
    std::vector<CpuId> ids;
    for (const Cpu& cpu : cpus)
        ids.push_back(cpu.id);
    return ids;
}

Cpu timingCpu(std::span<const Cpu> cpus) {
    return std::ranges::min(cpus, {}, [](const Cpu& cpu) { return std::tuple(cpu.kind, cpu.core == 0); });
}

std::uint64_t cacheBytesOf(std::span<const Cpu> cpus) {
    std::set<std::uint32_t> cores;
    std::set<std::uint32_t> groups;
    std::uint64_t bytes = 0;
    for (const Cpu& cpu : cpus)
        bytes += (cores.insert(cpu.core).second ? cpu.l2Bytes : 0) + (groups.insert(cpu.l3).second ? cpu.l3Bytes : 0);
    return bytes;
}

void Rig::report(std::size_t done, std::size_t steps) const {
    if (options.progress)
        options.progress(double(done) / double(steps));
}

void Rig::note(std::string sentence) {
    addOnce(conditions.notes, std::move(sentence));
}

void Rig::warn(std::string sentence) {
    addOnce(conditions.warnings, std::move(sentence));
}

std::map<NodeId, std::vector<Cpu>> Rig::cpusByNode() const {
    std::map<NodeId, std::vector<Cpu>> groups;
    for (const Cpu& cpu : cpus)
        groups[cpu.node].push_back(cpu);
    return groups;
}

std::uint64_t Rig::affordable(std::uint64_t wanted, NodeId node, std::size_t ways) const {
    auto bytes = std::min(wanted, memoryBudget / ways);
    if (const auto found = std::ranges::find(machine.nodes, node, &MemoryNode::id);
        found != machine.nodes.end() && found->bytes > 0)
        bytes = std::min(bytes, found->bytes / 4);
    return std::max(hugePageBytes, bytes / hugePageBytes * hugePageBytes);
}

Result<PageBuffer> Rig::memoryOn(NodeId node, std::uint64_t bytes) {
    auto buffer = PageBuffer::allocate(bytes, node);
    LATSCOPE_TRY(buffer);
    const auto memory = buffer->bytes();
    const auto groups = cpusByNode();
    const bool local = groups.contains(node);
    if (const auto bound = placement.bindMemory(memory, node); !bound && !local)
        return bound.error();

    if (std::ranges::any_of(machine.nodes, [&](const MemoryNode& each) { return each.id == node && !each.allowed; }))
        warn("The cpuset keeps this process from some of its CPUs' own memory, so it timed another node's.");

    const auto fillers = idsOf(local ? groups.at(node) : cpus);
    std::atomic<std::size_t> next = 0;
    crew.run(fillers, [&](std::size_t) {
        // Not with zeros, which some processors and hypervisors never store.
        for (std::size_t at = 0; (at = next.fetch_add(hugePageBytes)) < memory.size() && !cancelled();)
            std::memset(&memory[at], 0x5a, std::min<std::size_t>(hugePageBytes, memory.size() - at));
    });
    conditions.pageBytes = std::min(conditions.pageBytes.value_or(UINT64_MAX), pageBytesOf(memory));
    return buffer;
}

void Rig::warmUp(const std::vector<CpuId>& chosen) {
    const auto end = SteadyClock::now() + 30ms;
    crew.run(chosen, [end](std::size_t) {
        while (SteadyClock::now() < end) {
        }
    });
}

} // namespace latscope::bench
