#include "core/bench/plateaus.h"
#include "core/bench/rig.h"
#include "core/bench/wording.h"

namespace latscope::bench {
namespace {

constexpr Effort ladderEffort{.patience = 25ms};

void explainLevels(Rig& rig, const LadderCurve& curve, const Cpu& cpu) {
    const auto has = [&](std::string_view name) { return std::ranges::count(curve.levels, name, &LadderLevel::name); };
    if (has("DRAM") == 0)
        rig.warn("No plateau was found beyond the caches, so there is no figure for DRAM.");
    if (has("L3") == 0 && cpu.l3Bytes != 0)
        rig.warn("The reported L3 shows no plateau: other work may be filling it.");
    for (const LadderLevel& level : curve.levels)
        if (level.name == "L3" && level.bytes * 2 < level.reportedBytes.value_or(0))
            rig.note(fmt::format("L3 held {} of the reported {}: other {} may be using the rest.",
                                 formatSize(level.bytes), formatSize(cpu.l3Bytes),
                                 rig.machine.virtualized ? "guests" : "cores"));
}

Result<LadderCurve> climb(Rig& rig, const Cpu& cpu, std::size_t curvesDone, std::size_t curveCount) {
    const auto wanted = std::max(256 * mebibyte, 8 * std::max(cpu.l2Bytes, cpu.l3Bytes));
    const auto sizes = ladderSizes(rig.affordable(wanted, cpu.node));
    if (sizes.back() < wanted / 2)
        rig.warn(fmt::format("For lack of memory, the ladder ends at {}.", formatSize(sizes.back())));
    const auto buffer = rig.memoryOn(cpu.node, sizes.back());
    LATSCOPE_TRY(buffer);

    LadderCurve curve{cpu.kind, cpu.id};
    rig.warmUp({cpu.id});
    rig.crew.run({cpu.id}, [&](std::size_t) {
        GrowingRing ring(buffer->bytes());
        const auto sample = [&] {
            return rig.cancelled() ? std::nullopt : std::optional(rig.sampler.nsPerLoad([&] { return ring.lap(); }));
        };
        for (const auto bytes : sizes) {
            ring.growTo(bytes);
            const auto latency = rig.sampler.settle(ladderEffort, sample);
            if (!latency)
                return;
            curve.points.push_back({bytes, *latency});
            rig.report(curvesDone * sizes.size() + curve.points.size(), curveCount * sizes.size());
        }
    });
    curve.levels = findLevels(curve.points, cpu);
    explainLevels(rig, curve, cpu);
    return curve;
}

} // namespace

Result<Ladder> measureLadder(Rig& rig) {
    rig.conditions.method = "Dependent loads over one line in each 256 bytes, in random order within 256 KiB windows.";
    std::map<CoreKind, std::vector<Cpu>> kinds;
    for (const Cpu& cpu : rig.cpus)
        kinds[cpu.kind].push_back(cpu);
    Ladder ladder;
    for (const auto& [kind, cpus] : kinds) {
        auto curve = climb(rig, timingCpu(cpus), ladder.curves.size(), kinds.size());
        LATSCOPE_TRY(curve);
        ladder.curves.push_back(*std::move(curve));
    }
    return ladder;
}

} // namespace latscope::bench
