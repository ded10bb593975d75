#include "core/bench/results.h"

namespace latscope {

std::string_view titleOf(Benchmark benchmark) {
    return names("Cache ladder", "NUMA nodes", "Core to core", "Loaded latency").at(raw(benchmark));
}

std::string_view titleOf(Traffic traffic) {
    return names("Reads", "2 reads : 1 write").at(raw(traffic));
}

BenchResults BenchResults::only(Benchmark benchmark) const {
    const auto keep = [&](Benchmark which, const auto& result) { return which == benchmark ? result : std::nullopt; };
    return {machine, keep(Benchmark::Ladder, ladder), keep(Benchmark::Numa, numa),
            keep(Benchmark::CoreToCore, coreToCore), keep(Benchmark::Loaded, loaded)};
}

const Conditions* BenchResults::conditionsOf(Benchmark benchmark) const {
    return visit(benchmark, [](const auto& result) { return result ? &result->conditions : nullptr; });
}

std::span<const LadderLevel> BenchResults::levels() const {
    if (!ladder || ladder->curves.empty())
        return {};
    return ladder->curves.front().levels;
}

std::optional<double> BenchResults::peakGbps() const {
    std::optional<double> peak;
    if (loaded && loaded->conditions.warnings.empty())
        for (const LoadedCurve& curve : loaded->curves)
            peak = std::max(peak.value_or(0), curve.peakGbps.value);
    return peak;
}

void BenchResults::update(const BenchResults& newer) {
    const auto take = [&](auto member) {
        if (newer.*member)
            this->*member = newer.*member;
    };
    machine = newer.machine;
    take(&BenchResults::ladder);
    take(&BenchResults::numa);
    take(&BenchResults::coreToCore);
    take(&BenchResults::loaded);
}

} // namespace latscope
