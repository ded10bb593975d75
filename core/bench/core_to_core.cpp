#include "core/bench/pairing.h"
#include "core/bench/rig.h"
#include "core/chase/rally.h"

#include <atomic>

namespace latscope::bench {
namespace {

/// A pair whose threads have not run at once by then is given up.
constexpr Duration pairDeadline = 500ms;

class PairTimer {
public:
    PairTimer(Rig& rig, const std::vector<CpuId>& cpus, std::size_t rounds)
        : rig_(rig), cpus_(cpus), roundTrips_(100 * std::uint32_t(1 + rig.sampler.clockStep() / 100ns)),
          // A small machine can afford to watch each pair for longer.
          effort_{.fewestSamples = Rally::lineCount * 3 / 2 * std::max<std::size_t>(1, 32 / rounds), .patience = 3ms} {}

    std::vector<std::optional<Estimate>> operator()(std::span<const CpuPair> pairs) const {
        std::vector<CpuId> players;
        for (const auto& [leader, follower] : pairs)
            players.insert(players.end(), {cpus_[leader], cpus_[follower]});
        // Each leader's stack holds its lines, so that they are at home on its node.
        std::vector<std::atomic<Rally*>> rallies(pairs.size());
        std::vector<std::optional<Estimate>> latencies(pairs.size());
        rig_.crew.run(players, [&](std::size_t rank) {
            if (rank % 2 == 0)
                latencies[rank / 2] = lead(rallies[rank / 2]);
            else
                follow(rallies[rank / 2]);
        });
        return latencies;
    }

private:
    std::optional<Estimate> lead(std::atomic<Rally*>& shared) const {
        Rally rally(roundTrips_);
        shared = &rally;
        const auto deadline = SteadyClock::now() + pairDeadline;
        const auto latency = rig_.sampler.settle(effort_, [&]() -> std::optional<double> {
            while (!rig_.cancelled() && SteadyClock::now() < deadline)
                if (const auto time = rally.lead(deadline))
                    return double(time->count()) / (2.0 * roundTrips_);
            return std::nullopt;
        });
        rally.finish();
        while (shared != nullptr)
            std::this_thread::yield();
        return latency;
    }

    static void follow(std::atomic<Rally*>& shared) {
        while (shared == nullptr)
            std::this_thread::yield();
        shared.load()->follow();
        shared = nullptr;
    }

    Rig& rig_;
    const std::vector<CpuId>& cpus_;
    std::uint32_t roundTrips_;
    Effort effort_;
};

/// All of them, unless they are past the limit: then an even choice.
std::vector<Cpu> thinned(const std::vector<Cpu>& cpus) {
    std::vector<Cpu> chosen;
    for (std::size_t i = 0; i < cpus.size(); i += (cpus.size() + maxCoreToCoreCpus - 1) / maxCoreToCoreCpus)
        chosen.push_back(cpus[i]);
    return chosen;
}

} // namespace

Result<CoreToCore> measureCoreToCore(Rig& rig) {
    rig.conditions.method = "Two threads hand a cache line back and forth by compare-and-swap; half the round trip.";
    if (rig.cpus.size() < 2) {
        rig.note("With one CPU there is no pair to measure.");
        return CoreToCore{};
    }
    const auto cpus = thinned(rig.cpus);
    if (cpus.size() < rig.cpus.size())
        rig.note(fmt::format("The matrix holds an even choice of {} CPUs.", cpus.size()));
    if (rig.machine.virtualized)
        rig.note("A hypervisor may move these CPUs between the host's cores, which changes the figures.");

    CoreToCore matrix{.cpus = idsOf(cpus)};
    matrix.oneWayNs.resize(CoreToCore::pairCount(cpus.size()));
    const auto rounds = scheduleRounds(cpus);
    const PairTimer timePairs(rig, matrix.cpus, rounds.size());
    rig.warmUp(matrix.cpus);
    const auto width = harmlessWidth(
        *std::ranges::max_element(rounds, {}, [](const Round& round) { return round.size(); }), timePairs);
    if (width > 1)
        rig.conditions.method += fmt::format(" Up to {} pairs ran at once, which read as they did alone.", width);

    std::size_t done = 0;
    for (const Round& round : rounds)
        for (std::size_t first = 0; first < round.size() && !rig.cancelled(); first += width) {
            const auto pairs = std::span(round).subspan(first, std::min(width, round.size() - first));
            const auto latencies = timePairs(pairs);
            for (std::size_t i = 0; i < pairs.size(); ++i)
                matrix.oneWayNs[CoreToCore::pairIndex(pairs[i].first, pairs[i].second)] = latencies[i];
            rig.report(done += pairs.size(), matrix.oneWayNs.size());
        }
    if (const auto missing = std::ranges::count_if(matrix.oneWayNs, std::logical_not()); missing > 0)
        rig.warn(fmt::format("{} of {} pairs have no figure, as their two threads too seldom ran at once.", missing,
                             matrix.oneWayNs.size()));
    return matrix;
}

} // namespace latscope::bench
