#include "core/verify/verify.h"
#include "tests/doctor/patient.h"
#include "tests/support/test.h"

using namespace latscope;
using namespace latscope::test;

namespace {

/// A 2 GHz Cascade Lake core that chases pointers, with Intel's events counted from first principles. Its samples
/// reach the sink two intervals late, as they may on a loaded machine.
class FakeRig : public VerifyRig {
public:
    Patient patient;
    std::optional<std::uint64_t> stuckAt; ///< the counters see a ring of this size, whatever runs
    double occupancyFactor = 1;
    double ownShare = 1;
    std::uint64_t usableL3 = 27 << 20;
    bool scheduled = true;

    Result<Verification> verify(const TrialOptions& options = {}) {
        return verifyWith(*this, patient.machine, patient.machine.cpus[3], options);
    }

    Result<void> count(CaptureSink& sink) override {
        patient.request = {.groups = {MetricGroup::Latency, MetricGroup::Cache}, .cpus = {CpuId{3}}};
        Plan plan = patient.without("uncore").plan();
        plan.referenceGhz = ghz;
        LATSCOPE_TRY(sink.onPlan(plan));
        std::vector<Sample> samples{{.wall = now_, .words = std::vector<std::uint64_t>(plan.wordCount())}};
        while (!stopped_ && samples.size() < 100) {
            samples.push_back(next(plan, samples.back()));
            if (samples.size() > 2)
                LATSCOPE_TRY(sink.onSample(samples[samples.size() - 3]));
        }
        return stopped_ ? Result<void>{} : failure("the verification never ended");
    }
    void stopCounting() override { stopped_ = true; }

    Result<WallTime> startChase(std::uint64_t bytes) override {
        bytes_ = bytes;
        return now_;
    }
    ChaseTiming finishChase() override { return {latencyAt(levelOf(std::exchange(bytes_, 0))), ownShare}; }

private:
    static constexpr double ghz = 2;
    static constexpr double nanoseconds = 1e8;

    static double latencyAt(int level) { return std::array{2.5, 7.0, 30.0, 90.0}.at(level); }
    [[nodiscard]] int levelOf(std::uint64_t bytes) const {
        return bytes <= 32 << 10 ? 0 : bytes <= 1 << 20 ? 1 : bytes <= usableL3 ? 2 : 3;
    }

    [[nodiscard]] double countOf(const std::string& event) const {
        const int level = levelOf(stuckAt.value_or(bytes_));
        const double loads = nanoseconds / latencyAt(level);
        const auto has = [&](const char* part) { return event.find(part) != std::string::npos; };
        if (has("L1D_PEND_MISS"))
            return level > 0 ? occupancyFactor * loads * (latencyAt(level) * ghz - 5) : 0;
        for (int cache = 0; cache < 3; ++cache) {
            if (has(fmt::format(".L{}_HIT", cache + 1).c_str()))
                return level == cache ? loads : 0;
            if (has(fmt::format(".L{}_MISS", cache + 1).c_str()))
                return level > cache ? loads : 0;
        }
        return has("FB_HIT") || has("OFFCORE") ? 0 : has("INST_RETIRED") ? loads : nanoseconds * ghz;
    }

    Sample next(const Plan& plan, Sample sample) {
        ++sample.tick;
        sample.time += 100ms;
        sample.wall = now_ += 100ms;
        auto word = sample.words.begin();
        for (const Bank& bank : plan.banks) {
            for (const EventGroup& group : bank.groups) {
                *word++ += std::uint64_t(nanoseconds);
                *word++ += std::uint64_t(scheduled ? nanoseconds : 0);
                for (const Event& event : group)
                    *word++ += std::uint64_t(scheduled ? countOf(event.name) : 0);
            }
        }
        return sample;
    }

    WallTime now_;
    std::uint64_t bytes_ = 0;
    bool stopped_ = false;
};

Check checkOf(const Verification& verification, CacheLevel level, Metric metric) {
    const auto& checks = verification.chases.at(raw(level)).checks;
    return checks.at(std::size_t(std::ranges::find(checks, metric, &Check::metric) - checks.begin()));
}

} // namespace

class VerifyTest : public QObject {
    Q_OBJECT

private slots:
    void countersThatFollowTheWorkloadAgree() {
        const auto result = FakeRig().verify();
        VERIFY_OK(result);
        QCOMPARE(result->chases.size(), 4);
        VERIFY_NEAR(checkOf(*result, CacheLevel::L2, Metric::L1MissLatency).counted.value(), 7, 1e-3);
        VERIFY_NEAR(checkOf(*result, CacheLevel::Dram, Metric::L1MissLatency).counted.value(), 90, 1e-3);
        QCOMPARE(checkOf(*result, CacheLevel::L3, Metric::L3HitRate).counted, 1.0);
        QCOMPARE(checkOf(*result, CacheLevel::L3, Metric::L2HitRate).counted, 0.0);
        QCOMPARE(result->verdict(), "The counters agree with the chases on CPU 3 in all 12 checks.");
        QCOMPARE(result->rows().at(2), (std::vector<std::string>{"L2, 256 KiB", "7.00 ns", "L1 miss latency", "7.00 ns",
                                                                 "7.00 ns", "agrees"}));
    }

    void countersThatIgnoreTheWorkloadDiffer() {
        for (const std::uint64_t seen : {16 << 10, 256 << 10, 8 << 20, 256 << 20}) {
            FakeRig rig;
            rig.stuckAt = seen;
            QCOMPARE((*rig.verify()).overall(), Agreement::Differs);
        }
    }

    void aWrongLatencyIsSingledOut() {
        FakeRig rig;
        rig.occupancyFactor = 0.5;
        const auto result = *rig.verify();
        QCOMPARE(checkOf(result, CacheLevel::Dram, Metric::L1MissLatency).agreement, Agreement::Differs);
        QCOMPARE(checkOf(result, CacheLevel::Dram, Metric::L3HitRate).agreement, Agreement::Agrees);
    }

    void aSharedCpuOrCacheBlamesNoCounter() {
        FakeRig shared;
        shared.stuckAt = 16 << 10;
        shared.ownShare = 0.5;
        QCOMPARE((*shared.verify()).overall(), Agreement::Inconclusive);
        FakeRig crowded;
        crowded.usableL3 = 2 << 20;
        QCOMPARE((*crowded.verify()).overall(), Agreement::Inconclusive);
        FakeRig starved;
        starved.scheduled = false;
        QCOMPARE((*starved.verify()).count(Agreement::Inconclusive), 12);
    }

    void withoutCountersTheChasesAreOnlyTimed() {
        FakeRig rig;
        rig.patient.guest("KVMKVMKVM", "", "").without("cpu");
        const auto result = *rig.verify();
        QCOMPARE(result.chases.back().timedNanoseconds, 90);
        QCOMPARE(result.verdict(),
                 "The chases on CPU 3 were timed but not counted: this virtual machine has no performance counters.");
    }

    void itCanBeInterrupted() {
        FakeRig rig;
        std::stop_source stop;
        stop.request_stop();
        rig.stopCounting();
        VERIFY_ERROR(rig.verify({.stop = stop.get_token()}), "interrupted");
    }

    void ringsFitOneLevelOnly() {
        const auto sizes = [](const Cpu& cpu, std::uint64_t memory) {
            std::vector<std::uint64_t> kibibytes;
            for (const auto& chase : chasesFor({.nodes = {{NodeId{}, memory}}}, cpu))
                kibibytes.push_back(chase.bytes >> 10);
            return kibibytes;
        };
        using Sizes = std::vector<std::uint64_t>;
        const Cpu zen3{.l1Bytes = 32 << 10, .l2Bytes = 512 << 10, .l3Bytes = 32 << 20};
        QCOMPARE(sizes(zen3, 64ULL << 30), (Sizes{16, 256, 4096, 262144}));
        QCOMPARE(sizes(zen3, 256 << 20), (Sizes{16, 256, 4096})); // too little memory to get past L3
        QCOMPARE(sizes({.l1Bytes = 32 << 10, .l2Bytes = 2 << 20, .l3Bytes = 6 << 20}, 8ULL << 30),
                 (Sizes{16, 256, 131072}));
        QCOMPARE(sizes({}, 8ULL << 30), Sizes{131072});
    }
};
LATSCOPE_TEST(VerifyTest);

#include "verify_test.moc"
