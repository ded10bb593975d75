#include "core/bench/pairing.h"

#include "core/bench/sampler.h"

#include <cmath>

namespace latscope::bench {
namespace {

using CoreThreads = std::vector<std::size_t>;

/// Puts pairs that share cores into successive rounds, from `first` on.
void spreadOverRounds(std::vector<Round>& rounds, std::size_t first, const std::vector<CpuPair>& pairs) {
    rounds.resize(std::max(rounds.size(), first + pairs.size()));
    for (std::size_t i = 0; i < pairs.size(); ++i)
        rounds[first + i].push_back(pairs[i]);
}

/// With a core and itself, the pairs of its threads.
std::vector<CpuPair> pairsBetween(const CoreThreads& earlier, const CoreThreads& later) {
    std::vector<CpuPair> pairs;
    for (const auto a : earlier)
        for (const auto b : later)
            if (a < b)
                pairs.emplace_back(a, b);
    return pairs;
}

} // namespace

std::vector<Round> scheduleRounds(std::span<const Cpu> cpus) {
    std::vector<CoreThreads> cores;
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        if (i == 0 || cpus[i].core != cpus[i - 1].core)
            cores.emplace_back();
        cores.back().push_back(i);
    }
    // A round-robin tournament: on each day, the cores whose numbers add up to the day meet.
    std::vector<Round> rounds;
    for (std::size_t day = 0; day < cores.size(); ++day) {
        const auto first = rounds.size();
        for (std::size_t a = 0; a < cores.size(); ++a)
            if (const auto b = (day + cores.size() - a) % cores.size(); a <= b)
                spreadOverRounds(rounds, first, pairsBetween(cores[a], cores[b]));
    }
    return rounds;
}

std::size_t harmlessWidth(const Round& round, const TimePairs& timePairs) {
    constexpr std::size_t witnesses = 8;
    constexpr double tolerance = 0.05;
    for (auto width = round.size(); width > 1; width /= 2) {
        const auto pairs = std::span(round).first(width);
        const auto together = timePairs(pairs);
        std::vector<double> ratios;
        for (std::size_t i = 0; i < width; i += (width + witnesses - 1) / witnesses)
            if (const auto alone = timePairs(pairs.subspan(i, 1)).front(); alone && together[i])
                ratios.push_back(together[i]->value / alone->value);
        if (!ratios.empty() && std::abs(estimateOf(ratios).value - 1) <= tolerance)
            return width;
    }
    return 1;
}

} // namespace latscope::bench
