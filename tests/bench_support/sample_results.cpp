#include "tests/bench_support/sample_results.h"

#include "core/bench/plateaus.h"
#include "core/bench/wording.h"
#include "tests/support/synthetic_machine.h"

#include <cmath>
#include <random>

namespace latscope::test {
namespace {

/// In hundredths, so that it survives being written as text.
Estimate about(double value) {
    const auto rounded = [](double figure) { return std::round(figure * 100) / 100; };
    return {rounded(value), rounded(value * 0.98), rounded(value * 1.03)};
}

Conditions sampleConditions() {
    return {WallTime(1'798'884'001'000ms), 1500ms, 2 << 20, "Synthetic data, made up for a test."};
}

NumaMatrix sampleNuma(const Machine& machine, std::uint32_t nodesPerSocket) {
    NumaMatrix matrix{sampleConditions()};
    for (const MemoryNode& from : machine.nodes) {
        matrix.cpuNodes.push_back(from.id);
        matrix.memoryNodes.push_back(from.id);
        for (const MemoryNode& to : machine.nodes) {
            const bool remote = raw(from.id) / nodesPerSocket != raw(to.id) / nodesPerSocket;
            const double hops = raw(from.id) % nodesPerSocket ^ raw(to.id) % nodesPerSocket;
            matrix.paths.push_back({from.id, to.id, about((remote ? 195 : 92) + 7 * hops),
                                    about((remote ? 24 : 46) - hops),
                                    std::uint32_t(machine.cpus.size() / machine.nodes.size()), true});
        }
    }
    return matrix;
}

CoreToCore sampleCoreToCore(const Machine& machine) {
    CoreToCore matrix{sampleConditions()};
    for (const Cpu& a : machine.cpus) {
        for (const Cpu& b : std::span(machine.cpus).first(matrix.cpus.size())) {
            const std::array typical{8.0, 24.0, 95.0, 190.0};
            const double detour = 0.04 * (raw(a.node) % 4 ^ raw(b.node) % 4) + 0.01 * ((a.core + b.core) % 4);
            matrix.oneWayNs.emplace_back(about(typical.at(raw(bench::kinshipOf(a, b))) * (1 + detour)));
        }
        matrix.cpus.push_back(a.id);
    }
    return matrix;
}

LoadedLatency sampleLoaded(const Machine& machine) {
    LoadedLatency loaded{sampleConditions(), std::uint32_t(machine.cpus.size()), "AVX2"};
    for (const auto traffic : allOf<Traffic>()) {
        const double peak = (traffic == Traffic::Read ? 45 : 38) * double(machine.nodes.size());
        LoadedCurve& curve = loaded.curves.emplace_back(LoadedCurve{traffic, {}, about(peak)});
        for (const double share : {0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99})
            curve.points.push_back({about(share * peak), about(92 + 24 * share / (1.08 - share))});
    }
    return loaded;
}

} // namespace

std::vector<LadderPoint> sampleLadder(const std::vector<std::pair<double, double>>& levels, std::uint64_t largest,
                                      double noise, std::uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<LadderPoint> points;
    for (const auto bytes : bench::ladderSizes(largest)) {
        double latency = 0;
        double served = 0;
        for (const auto& [size, ns] : levels) {
            const double share = std::min(1.0, std::pow(size / double(bytes), 3));
            latency += (share - std::exchange(served, share)) * ns;
        }
        points.push_back({bytes, about(latency * (1 + noise * std::uniform_real_distribution(-1.0, 1.0)(random)))});
    }
    return points;
}

BenchResults sampleBenchResults(std::uint32_t sockets, std::uint32_t nodesPerSocket, std::uint32_t coresPerNode) {
    Machine machine = cascadeLake(sockets * nodesPerSocket, coresPerNode);
    machine.model.name = "Synthetic server";
    for (Cpu& cpu : machine.cpus) {
        cpu.socket = SocketId(raw(cpu.node) / nodesPerSocket);
        cpu.l3 = raw(cpu.node) * coresPerNode + cpu.core % coresPerNode / 8;
    }
    LadderCurve curve{.points = sampleLadder({{32 << 10, 1.3}, {1 << 20, 4.5}, {27 << 20, 21}, {1e12, 92}}, 256 << 20)};
    curve.levels = bench::findLevels(curve.points, machine.cpus.front());
    return {machine, Ladder{sampleConditions(), {curve}}, sampleNuma(machine, nodesPerSocket),
            sampleCoreToCore(machine), sampleLoaded(machine)};
}

} // namespace latscope::test
