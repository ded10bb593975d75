#include "core/bench/plateaus.h"

#include "core/bench/sampler.h"

namespace latscope::bench {
namespace {

/// Latency varies by no more than this factor along a plateau.
constexpr double flatness = 1.2;
/// A smaller step than this comes from the TLB or the DRAM banks, not from another level.
constexpr double levelRatio = 1.8;
// How many times larger a plateau's last working set is than its first.
constexpr double narrowestPlateau = 1.55;
constexpr double narrowestUnreported = 3;

struct Plateau {
    std::size_t first = 0;
    std::size_t last = 0;
    double width = 0;
    Estimate latencyNs;
};

/// Each latency becomes the median of itself and its neighbours, which removes lone spikes and keeps steps.
std::vector<double> despiked(std::span<const LadderPoint> points) {
    std::vector<double> latencies;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto at = [&](std::size_t index) { return points[std::min(index, points.size() - 1)].latencyNs.value; };
        latencies.push_back(estimateOf({at(i == 0 ? 1 : i - 1), at(i), at(i + 1)}).value);
    }
    return latencies;
}

/// The longest flat run that starts at each point, the widest first.
std::vector<Plateau> flatRuns(std::span<const LadderPoint> points, const std::vector<double>& latencies) {
    std::vector<Plateau> runs;
    for (std::size_t first = 0; first < points.size(); ++first) {
        std::vector<double> run{latencies[first]};
        for (std::size_t next = first + 1; next < points.size(); ++next) {
            const auto [least, most] = std::ranges::minmax(run);
            if (std::max(most, latencies[next]) > flatness * std::min(least, latencies[next]))
                break;
            run.push_back(latencies[next]);
        }
        const auto last = first + run.size() - 1;
        runs.push_back({first, last, double(points[last].bytes) / double(points[first].bytes), estimateOf(run)});
    }
    std::ranges::stable_sort(runs, std::greater(), &Plateau::width);
    return runs;
}

std::vector<Plateau> distinctPlateaus(const std::vector<Plateau>& runs, std::size_t expected) {
    std::vector<Plateau> plateaus;
    for (const Plateau& run : runs) {
        const auto isApart = [&](const Plateau& other) {
            const auto& lower = run.first < other.first ? run : other;
            const auto& upper = run.first < other.first ? other : run;
            return lower.last < upper.first && upper.latencyNs.value >= levelRatio * lower.latencyNs.value;
        };
        if (run.width >= (plateaus.size() < expected ? narrowestPlateau : narrowestUnreported) &&
            std::ranges::all_of(plateaus, isApart))
            plateaus.push_back(run);
    }
    std::ranges::sort(plateaus, {}, &Plateau::first);
    return plateaus;
}

Estimate farEnd(std::span<const LadderPoint> plateau) {
    std::vector<double> latencies;
    for (const LadderPoint& point : plateau.last(std::min<std::size_t>(3, plateau.size())))
        latencies.push_back(point.latencyNs.value);
    return estimateOf(latencies);
}

} // namespace

std::vector<std::uint64_t> ladderSizes(std::uint64_t largest) {
    const std::uint64_t steps = largest >= 256 << 20 ? 4 : 8;
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t octave = 4096; octave <= largest; octave *= 2)
        for (auto bytes = octave; bytes < 2 * octave && bytes <= largest; bytes += octave / steps)
            sizes.push_back(bytes);
    return sizes;
}

std::vector<LadderLevel> findLevels(std::span<const LadderPoint> points, const Cpu& cpu) {
    const std::array reported{cpu.l1Bytes, cpu.l2Bytes, cpu.l3Bytes};
    // A guest is often told nothing of its last cache, so three are always expected.
    const auto latencies = despiked(points);
    const auto plateaus = distinctPlateaus(flatRuns(points, latencies), reported.size() + 1);
    const auto lastCache = cpu.l3Bytes != 0 ? cpu.l3Bytes : std::uint64_t{64} << 20;

    std::vector<LadderLevel> levels;
    for (const Plateau& plateau : plateaus) {
        const auto depth = levels.size();
        const bool isLast = depth + 1 == plateaus.size();
        // A very tall step may hide a level that shows no plateau.
        const double above = isLast ? levelRatio * plateau.latencyNs.value
                                    : std::min(plateaus[depth + 1].latencyNs.value, 7 * plateau.latencyNs.value);
        auto end = plateau.last;
        while (end + 1 < points.size() && latencies[end + 1] < (2 * plateau.latencyNs.value + above) / 3)
            ++end;
        const bool isMemory = isLast && (depth >= reported.size() || points[end].bytes >= 2 * lastCache);
        LadderLevel level{isMemory ? "DRAM" : fmt::format("L{}", depth + 1), points[plateau.first].bytes,
                          points[end].bytes, plateau.latencyNs};
        // The last cache goes on serving a share of the loads, which is least at the far end.
        if (isMemory)
            level.latencyNs = farEnd(points.first(end + 1).subspan(plateau.first));
        if (!isMemory && depth < reported.size() && reported[depth] != 0)
            level.reportedBytes = reported[depth];
        levels.push_back(level);
    }
    return levels;
}

} // namespace latscope::bench
