#include "core/verify/verify.h"

#include "core/metrics/interval_stream.h"

#include <cmath>
#include <map>

namespace latscope {
namespace {

constexpr int intervalsPerChase = 2;
/// With a clock that was set back, no interval would ever seem to lie inside the chase.
constexpr int mostSkippedIntervals = 200;

// Interrupts and the loop itself add loads, prefetchers turn some misses into hits, and Intel's fill-buffer
// occupancy leaves out a few cycles. A wrong event or clock is out by far more.
constexpr double hitRateTolerance = 0.25;
constexpr double latencyTolerance = 0.25;
constexpr double leastLatencyTolerance = 2;
constexpr double leastOwnShare = 0.85;

/// The metrics that a chase at `level` fixes, with their values; nothing stands for the timed latency.
std::vector<std::pair<Metric, std::optional<double>>> expectationsAt(CacheLevel level) {
    std::vector<std::pair<Metric, std::optional<double>>> expected;
    if (level != CacheLevel::L1)
        expected = {{Metric::L1MissLatency, std::nullopt}, {Metric::L1MissStall, std::nullopt}};
    if (level == CacheLevel::Dram)
        expected.emplace_back(Metric::L3MissLoadLatency, std::nullopt);
    // A cache beyond the ring's own sees none of its loads, so its hit rate says nothing.
    constexpr std::array hitRates{Metric::L1HitRate, Metric::L2HitRate, Metric::L3HitRate};
    for (std::size_t cache = 0; cache < hitRates.size() && cache <= raw(level); ++cache)
        expected.emplace_back(hitRates.at(cache), cache == raw(level) ? 1 : 0);
    return expected;
}

bool isNear(const Check& check, double counted) {
    const double tolerance = infoOf(check.metric).unit == Unit::Share
                                 ? hitRateTolerance
                                 : std::max(leastLatencyTolerance, latencyTolerance * check.expected);
    return std::abs(counted - check.expected) <= tolerance;
}

/// Steps through the chases as samples arrive, using only intervals that lie wholly inside one.
class ChaseCounter : public CaptureSink {
public:
    ChaseCounter(VerifyRig& rig, Verification& result, const TrialOptions& options)
        : rig_(rig), result_(result), options_(options) {}

    Result<void> onPlan(const Plan& plan) override {
        stream_.start(plan);
        sums_.clear();
        counted_ = 0;
        const auto checked = expectationsAt(CacheLevel::Dram);
        useful_ = std::ranges::any_of(checked, [&](const auto& some) { return plan.measures(some.first); });
        const Refusal* why = plan.whyAbsent(Metric::L1MissLatency);
        result_.whyUncounted = useful_ ? "" : describe(why != nullptr ? why->cause : Cause::CpuLacksEvent);
        return {};
    }

    Result<void> onSample(const Sample& sample) override {
        const Interval* interval = stream_.advance(sample);
        if (!useful_ || done_ == result_.chases.size()) {
            if (useful_ || !authorising_)
                rig_.stopCounting();
            return {};
        }
        if (!warmSince_)
            return start();
        if (interval == nullptr || interval->wall - interval->length() <= *warmSince_)
            return ++skipped_ > mostSkippedIntervals ? failure("the clock changed during a chase") : Result<void>{};
        add(*interval);
        if (++counted_ == intervalsPerChase)
            finish();
        return {};
    }

    void onNotice(const Notice& notice) override {
        authorising_ = notice.kind == Notice::Kind::Authorising;
        options_.onNotice(notice);
    }

    /// Times the chases that the counters did not see.
    Result<void> timeTheRest() {
        while (done_ < result_.chases.size()) {
            if (options_.stop.stop_requested())
                return failure("the verification was interrupted");
            if (!warmSince_)
                LATSCOPE_TRY(start());
            finish();
        }
        return {};
    }

private:
    Result<void> start() {
        const auto warm = rig_.startChase(result_.chases[done_].bytes);
        LATSCOPE_TRY(warm);
        warmSince_ = *warm;
        skipped_ = 0;
        return {};
    }

    void add(const Interval& interval) {
        for (std::size_t i = 0; i < interval.readings.size(); ++i) {
            const Series& series = stream_.series()[i];
            if (series.scope != Scope::Cpu || series.id != raw(result_.cpu))
                continue;
            Reading& total = sums_[series.metric];
            if (const Reading& reading = interval.readings[i]; reading.hasValue())
                total = {.sum = total.sum + reading.sum, .weight = total.weight + reading.weight, .gap = Gap::None};
            else if (!total.hasValue())
                total.gap = reading.gap;
        }
    }

    void finish() {
        const ChaseTiming timing = rig_.finishChase();
        VerifiedChase& chase = result_.chases[done_++];
        chase.timedNanoseconds = timing.nanoseconds;
        chase.disturbed = timing.ownShare < leastOwnShare;
        for (const auto& [metric, rate] : expectationsAt(chase.level)) {
            if (!sums_.contains(metric))
                continue;
            const Reading& total = sums_.at(metric);
            Check check{.metric = metric, .expected = rate.value_or(timing.nanoseconds)};
            if (total.hasValue())
                check.counted = total.value();
            // Millions of loads went past, so a counter that ran and saw next to none is wrong too.
            const bool judged = total.hasValue() || total.gap == Gap::LowTraffic;
            if (check.counted && isNear(check, *check.counted))
                check.agreement = Agreement::Agrees;
            else if (judged && !chase.disturbed)
                check.agreement = Agreement::Differs;
            chase.checks.push_back(check);
        }
        sums_.clear();
        counted_ = 0;
        warmSince_.reset();
    }

    VerifyRig& rig_;
    Verification& result_;
    const TrialOptions& options_;
    IntervalStream stream_;
    std::map<Metric, Reading> sums_;
    std::optional<WallTime> warmSince_;
    std::size_t done_ = 0;
    int counted_ = 0;
    int skipped_ = 0;
    bool useful_ = false;
    bool authorising_ = false;
};

/// Other guests, or a cache partition, can leave a ring less of L3 than the CPU reports. The stopwatch tells.
void excuseCrowdedL3(std::vector<VerifiedChase>& chases) {
    const auto l3 = std::ranges::find(chases, CacheLevel::L3, &VerifiedChase::level);
    if (l3 == chases.end() || l3->timedNanoseconds < 0.5 * chases.back().timedNanoseconds)
        return;
    for (Check& check : l3->checks)
        if (check.metric == Metric::L3HitRate && check.agreement == Agreement::Differs)
            check.agreement = Agreement::Inconclusive;
}

} // namespace

std::vector<VerifiedChase> chasesFor(const Machine& machine, const Cpu& cpu) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    std::vector<VerifiedChase> chases;
    const auto addBetween = [&](CacheLevel level, std::uint64_t smaller, std::uint64_t own) {
        // A ring uses one line in four, so it must be well past the smaller cache to overflow one that hashes its sets.
        if (const auto bytes = std::min(own / 2, 8 * smaller); smaller != 0 && bytes >= 3 * smaller)
            chases.push_back({level, bytes});
    };
    if (cpu.l1Bytes != 0)
        chases.push_back({CacheLevel::L1, cpu.l1Bytes / 2});
    addBetween(CacheLevel::L2, cpu.l1Bytes, cpu.l2Bytes);
    addBetween(CacheLevel::L3, cpu.l2Bytes, cpu.l3Bytes);

    auto bytes = std::clamp(8 * cpu.l3Bytes, 128 * mebibyte, 2048 * mebibyte);
    if (const auto node = std::ranges::find(machine.nodes, cpu.node, &MemoryNode::id);
        node != machine.nodes.end() && node->bytes != 0)
        bytes = std::min(bytes, node->bytes / 4 / mebibyte * mebibyte);
    if (bytes >= std::max({3 * cpu.l3Bytes, 3 * cpu.l2Bytes, 32 * mebibyte}))
        chases.push_back({CacheLevel::Dram, bytes});
    return chases;
}

Result<Verification> verifyWith(VerifyRig& rig, const Machine& machine, const Cpu& cpu, const TrialOptions& options) {
    Verification result{.cpu = cpu.id, .chases = chasesFor(machine, cpu)};
    if (result.chases.empty())
        return failure("CPU {} reports no cache sizes and has little memory, so no chase has a known home",
                       raw(cpu.id));
    ChaseCounter counter(rig, result, options);
    LATSCOPE_TRY(rig.count(counter));
    LATSCOPE_TRY(counter.timeTheRest());
    if (result.chases.back().level == CacheLevel::Dram)
        excuseCrowdedL3(result.chases);
    return result;
}

} // namespace latscope
