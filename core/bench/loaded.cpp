#include "core/bench/load.h"

namespace latscope::bench {
namespace {

/// Shares of the load threads' full speed, closer together where latency climbs.
constexpr std::array loadShares{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95};
constexpr std::size_t stepsPerCurve = loadShares.size() + 3;

/// Every CPU but the timer's core, since load on its sibling would slow the core and not the memory.
std::vector<CpuId> loadersBeside(const Cpu& timer, std::vector<Cpu> cpus) {
    std::erase_if(cpus, [&](const Cpu& cpu) { return cpu.core == timer.core; });
    return idsOf(cpus);
}

struct LoadSweep {
    Rig& rig;
    Load& load;
    ColdRing& ring;
    CpuId timer;
    std::vector<CpuId> loaders;
    StreamKernels kernels;
    std::size_t stepsDone = 0;

    std::optional<LoadPoint> point(Traffic traffic, const std::vector<CpuId>& active, std::optional<double> gbps) {
        rig.report(++stepsDone, stepsPerCurve * allOf<Traffic>().size());
        return load.latencyUnder({kernels, traffic, gbps}, active, timer, ring);
    }

    std::optional<LoadedCurve> curve(Traffic traffic) {
        const auto idle = point(traffic, {}, {});
        const auto peak = load.peakGbps(kernels, traffic);
        if (!idle || !peak)
            return std::nullopt;
        LoadedCurve curve{traffic, {*idle}, *peak};
        const auto full = loaders.empty() ? std::nullopt : point(traffic, loaders, {});
        if (!full)
            return curve;
        for (const double share : loadShares)
            if (const auto paced = point(traffic, loaders, share * full->gbps.value))
                curve.points.push_back(*paced);
        curve.points.push_back(*full);
        // Memory that is saturated can give a little more to fewer, or to paced, threads.
        for (const LoadPoint& each : curve.points)
            if (each.gbps.value > curve.peakGbps.value)
                curve.peakGbps = each.gbps;
        return curve;
    }
};

void explainSaturation(Rig& rig, const LoadedLatency& loaded) {
    const LoadedCurve& reads = loaded.curves.front();
    if (reads.points.size() == 1)
        rig.note("With one core, none is left to make load: only idle latency and the peak apply.");
    else if (reads.points.back().latencyNs.value < 1.5 * reads.points.front().latencyNs.value)
        rig.note("Latency rose little under load, so the peak may be these CPUs' limit and not the memory's.");
}

} // namespace

Result<LoadedLatency> measureLoaded(Rig& rig) {
    const Cpu timer = timingCpu(rig.cpus);
    const auto ringMemory = rig.memoryOn(timer.node, rig.affordable(coldRingBytes, timer.node, 8));
    LATSCOPE_TRY(ringMemory);
    rig.memoryBudget -= ringMemory->bytes().size();
    ColdRing ring(ringMemory->bytes());

    Load load(rig);
    std::vector<PageBuffer> buffers;
    const auto groups = rig.cpusByNode();
    for (const auto& [node, cpus] : groups) {
        auto buffer = rig.memoryOn(node, rig.affordable(streamBytesFor(cpus), node, groups.size()));
        LATSCOPE_TRY(buffer);
        LATSCOPE_TRY(load.add(cpus, buffer->bytes()));
        buffers.push_back(*std::move(buffer));
    }

    LoadSweep sweep{rig, load, ring, timer.id, loadersBeside(timer, rig.cpus), load.fastestKernels()};
    LoadedLatency loaded{.threads = std::uint32_t(rig.cpus.size()), .vectors = std::string(sweep.kernels.name)};
    for (const auto traffic : allOf<Traffic>()) {
        const auto curve = sweep.curve(traffic);
        if (!curve)
            return loaded;
        loaded.curves.push_back(*curve);
    }
    rig.conditions.method = fmt::format("Dependent loads of flushed lines on CPU {}, while the other cores stream "
                                        "through their own nodes' memory with {} at a paced rate.",
                                        raw(timer.id), loaded.vectors);
    explainSaturation(rig, loaded);
    return loaded;
}

} // namespace latscope::bench
