#include "core/bench/load.h"

namespace latscope::bench {
namespace {

/// True if the kernel says that every page is on `node`, false if it will not say, and an error if they are not.
Result<bool> verifyPlacement(const Rig& rig, std::span<const std::byte> memory, NodeId node) {
    const auto holders = rig.placement.nodesOf(memory);
    if (!holders || holders->empty())
        return false;
    for (const NodeId holder : *holders)
        if (holder != node)
            return failure("pages meant for node {} landed on node {}", raw(node), raw(holder));
    return true;
}

class NumaSurvey {
public:
    explicit NumaSurvey(Rig& rig) : rig_(rig), sources_(rig.cpusByNode()) {
        for (const MemoryNode& node : rig.machine.nodes)
            // A kernel without NUMA may not tell the size of its only node.
            if (node.bytes > 0 || rig.machine.nodes.size() == 1)
                targets_.push_back(node);
        for (const MemoryNode& node : targets_)
            matrix_.memoryNodes.push_back(node.id);
        for (const auto& [source, cpus] : sources_) {
            matrix_.cpuNodes.push_back(source);
            wantedBytes_ = std::max(wantedBytes_, streamBytesFor(cpus));
            for (const MemoryNode& node : targets_)
                matrix_.paths.push_back({source, node.id});
        }
    }

    NumaMatrix run() {
        for (std::size_t column = 0; column < targets_.size() && !rig_.cancelled(); ++column) {
            const auto verified = measureColumn(column);
            for (std::size_t row = 0; row < sources_.size(); ++row) {
                NumaPath& path = pathAt(row, column);
                if (verified)
                    path.verified = *verified;
                else
                    path = {.cpuNode = path.cpuNode, .memoryNode = path.memoryNode, .reason = verified.error().message};
            }
            if (verified && !*verified && targets_.size() > 1)
                rig_.warn("The kernel would not say where the pages landed, so their nodes are unverified.");
        }
        return matrix_;
    }

    [[nodiscard]] std::string_view vectors() const { return kernels_ ? kernels_->name : "vector"; }

private:
    NumaPath& pathAt(std::size_t row, std::size_t column) { return matrix_.paths[row * targets_.size() + column]; }

    Result<bool> measureColumn(std::size_t column) {
        const MemoryNode& target = targets_[column];
        if (!target.allowed)
            return failure("node {} is outside this process's cpuset", raw(target.id));
        const auto buffer = rig_.memoryOn(target.id, rig_.affordable(wantedBytes_, target.id));
        LATSCOPE_TRY(buffer);
        const auto memory = buffer->bytes();
        LATSCOPE_TRY(verifyPlacement(rig_, memory, target.id));
        std::size_t row = 0;
        for (const auto& [source, cpus] : sources_) {
            measurePath(pathAt(row++, column), cpus, memory);
            rig_.report(column * sources_.size() + row, matrix_.paths.size());
        }
        return verifyPlacement(rig_, memory, target.id); // again, since the kernel may move pages
    }

    void measurePath(NumaPath& path, const std::vector<Cpu>& cpus, std::span<std::byte> memory) {
        Load load(rig_);
        if (const auto added = load.add(cpus, memory); added) {
            if (!kernels_)
                kernels_ = load.fastestKernels();
            path.readGbps = load.peakGbps(*kernels_, Traffic::Read);
            path.threads = std::uint32_t(cpus.size());
        } else {
            path.reason = added.error().message;
        }

        // Other nodes' caches may still hold the ring's lines, but making it flushes them from all.
        ColdRing ring(memory.first(std::min<std::size_t>(memory.size(), coldRingBytes)));
        if (const auto idle = load.latencyUnder({}, {}, timingCpu(cpus).id, ring))
            path.latencyNs = idle->latencyNs;
    }

    Rig& rig_;
    std::map<NodeId, std::vector<Cpu>> sources_;
    std::vector<MemoryNode> targets_;
    std::uint64_t wantedBytes_ = 0;
    std::optional<StreamKernels> kernels_;
    NumaMatrix matrix_;
};

} // namespace

Result<NumaMatrix> measureNuma(Rig& rig) {
    NumaSurvey survey(rig);
    auto matrix = survey.run();
    if (matrix.paths.empty())
        return failure("the system lists no node with memory");
    rig.conditions.method = fmt::format("Latency of dependent loads of flushed lines, from one CPU; bandwidth of {} "
                                        "reads, from every CPU of the node.",
                                        survey.vectors());
    if (matrix.memoryNodes.size() == 1)
        rig.note("There is one memory node, so no access is remote.");
    return matrix;
}

} // namespace latscope::bench
