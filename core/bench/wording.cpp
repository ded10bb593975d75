#include "core/bench/wording.h"

#include "core/bench/sampler.h"

#include <map>

namespace latscope::bench {

std::string formatSize(std::uint64_t bytes) {
    auto size = double(bytes);
    for (const char* unit : {"B", "KiB", "MiB", "GiB"}) {
        if (size < 1024)
            return fmt::format("{:.4g} {}", size, unit);
        size /= 1024;
    }
    return fmt::format("{:.4g} TiB", size);
}

std::string formatSpread(const Estimate& estimate) {
    return fmt::format("±{:.1f}%", 50 * (estimate.high - estimate.low) / estimate.value);
}

std::string titleOf(const LadderCurve& curve) {
    if (curve.kind == CoreKind::Uniform)
        return fmt::format("CPU {}", raw(curve.cpu));
    return curve.kind == CoreKind::Performance ? "P-cores" : "E-cores";
}

std::string titleOf(NodeId node, const Machine& machine) {
    const auto found = std::ranges::find(machine.nodes, node, &MemoryNode::id);
    std::string kind;
    if (found != machine.nodes.end() && found->kind != "DRAM")
        kind = found->kind;
    if (found != machine.nodes.end() && kind.empty() && !found->hasCpus)
        kind = "no CPUs";
    return fmt::format("Node {}{}", raw(node), kind.empty() ? "" : " (" + kind + ")");
}

std::string describeMethod(const Conditions& conditions) {
    const auto pages = conditions.pageBytes ? fmt::format(" {} pages.", formatSize(*conditions.pageBytes)) : "";
    const auto took = std::chrono::ceil<std::chrono::milliseconds>(conditions.took);
    return fmt::format("{}{} Took {}.", conditions.method, pages, formatDuration(took));
}

Kinship kinshipOf(const Cpu& a, const Cpu& b) {
    if (a.socket != b.socket)
        return Kinship::Machine;
    return a.core == b.core ? Kinship::Core : a.l3 == b.l3 && a.l3Bytes != 0 ? Kinship::L3 : Kinship::Socket;
}

std::string_view titleOf(Kinship kinship) {
    return names("Same core", "Same L3", "Same socket", "Across sockets").at(raw(kinship));
}

std::vector<Cpu> cpusOf(const CoreToCore& matrix, const Machine& machine) {
    std::vector<Cpu> cpus;
    cpus.reserve(matrix.cpus.size());
    for (const CpuId id : matrix.cpus)
        cpus.push_back(*machine.find(id));
    return cpus;
}

std::vector<PairClass> classifyPairs(const CoreToCore& matrix, const Machine& machine) {
    const auto cpus = cpusOf(matrix, machine);
    std::map<Kinship, std::vector<double>> latencies;
    for (std::size_t a = 0; a < cpus.size(); ++a)
        for (std::size_t b = 0; b < a; ++b)
            if (const auto latency = matrix.between(a, b))
                latencies[kinshipOf(cpus[a], cpus[b])].push_back(latency->value);
    std::vector<PairClass> classes;
    for (const auto& [kinship, values] : latencies) {
        const auto [least, most] = std::ranges::minmax(values);
        classes.push_back({kinship, values.size(), estimateOf(values).value, least, most});
    }
    return classes;
}

} // namespace latscope::bench
