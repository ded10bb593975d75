#include "core/bench/pairing.h"
#include "core/bench/plateaus.h"
#include "core/bench/sampler.h"
#include "tests/bench_support/sample_results.h"
#include "tests/support/synthetic_machine.h"
#include "tests/support/test.h"

#include <cmath>
#include <random>
#include <thread>

using namespace latscope;

namespace {

using Hierarchy = std::vector<std::pair<double, double>>;

std::string levelNames(const std::vector<LadderLevel>& levels) {
    std::string all;
    for (const LadderLevel& level : levels)
        all += (all.empty() ? "" : " ") + level.name;
    return all;
}

Cpu cpuWithCaches(std::uint64_t l1, std::uint64_t l2, std::uint64_t l3) {
    return {.l1Bytes = l1, .l2Bytes = l2, .l3Bytes = l3};
}

} // namespace

class BenchAnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void quartiles() {
        QVERIFY(bench::estimateOf({9, 1, 5, 3, 7}) == (Estimate{5, 3, 7}));
        QVERIFY(bench::estimateOf({4, 2}) == (Estimate{3, 2.5, 3.5}));
    }

    void samplingLastsAsLongAsTheEstimateNeeds() {
        bench::Sampler sampler(20ns);
        int count = 0;
        const auto settle = [&](const std::function<double()>& sample) {
            count = 0;
            return sampler.settle({.patience = 1h}, [&] { return ++count, sample(); })->value;
        };
        QCOMPARE(settle([] { return 10; }), 10);
        QCOMPARE(count, 6);
        VERIFY_NEAR(settle([&] { return 15 + 100 * std::pow(0.75, count); }), 15, 0.02);
        QVERIFY(count > 20);
        std::mt19937 random(1);
        VERIFY_NEAR(settle([&] { return std::uniform_real_distribution(70.0, 130.0)(random); }), 100, 0.06);
        QVERIFY(count > 100);
        QCOMPARE(settle([&] { return count == 4 ? 5000 : 10; }), 10);
        QVERIFY(!sampler.settle({}, [] { return std::nullopt; }));
    }

    void disturbancesAreReported() {
        bench::Sampler sampler(4us);
        double rising = 1;
        QVERIFY(sampler.settle({}, [&] {
            std::this_thread::sleep_for(20ms);
            return rising *= 2;
        }));
        const auto warnings = sampler.warnings();
        QCOMPARE(warnings.size(), 3U);
        QVERIFY(warnings[0].starts_with("The clock is coarse"));
        QVERIFY(warnings[1].starts_with("The timing threads were kept from their CPUs"));
        QVERIFY(warnings[2].starts_with("1 of 1 figures did not settle"));
        QVERIFY(bench::Sampler(20ns).warnings().empty());
    }

    void aCoarseClockLengthensSamples() {
        int calls = 0;
        // A clock of 10 µs steps sees work of 2.5 µs once in four times.
        const auto timed = [&] { return std::vector{TimedLoads{++calls % 4 == 0 ? 10us : 0us, 100}}; };
        QCOMPARE(bench::Sampler(10us).nsPerLoad(timed), 25);
        QVERIFY(calls >= 800);
    }

    void onlyPreemptedStretchesAreLeftOut() {
        // Windows in L3, one in DRAM, and one that sat out a time slice.
        const auto lap = [] {
            return std::vector<TimedLoads>{{10us, 1000}, {3ms, 1000}, {10us, 1000}, {130us, 1000}, {10us, 1000}};
        };
        QCOMPARE(bench::Sampler(20ns).nsPerLoad(lap), 40);
    }

    void laddersHaveEnoughSizes() {
        for (const std::uint64_t mebibytes : {2, 16, 100, 254, 256, 2560}) {
            const auto sizes = bench::ladderSizes(mebibytes << 20);
            QVERIFY(sizes.size() >= 64 && std::ranges::is_sorted(sizes));
            QCOMPARE(sizes.front(), 4096U);
            QVERIFY(sizes.back() <= mebibytes << 20 && sizes.back() > (mebibytes << 20) * 3 / 4);
        }
    }

    void plateausOfAnyHierarchyAreFound() {
        std::mt19937 random(7);
        const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
        for (std::uint32_t seed = 0; seed < 300; ++seed) {
            const Hierarchy truth{{between(32, 64) * 1024, between(0.8, 1.6)},
                                  {between(400, 2048) * 1024, between(3.5, 6)},
                                  {between(16, 40) * 1048576, between(12, 32)},
                                  {1e12, between(75, 150)}};
            auto points = test::sampleLadder(truth, 320 << 20, 0.03, seed);
            points[random() % points.size()].latencyNs.value *= 3;
            const auto levels = bench::findLevels(points, {}); // the system reports nothing
            QCOMPARE(levelNames(levels), "L1 L2 L3 DRAM");
            for (std::size_t i = 0; i < levels.size(); ++i) {
                VERIFY_NEAR(levels[i].latencyNs.value, truth[i].second, 0.08);
                if (i < 3)
                    VERIFY_NEAR(double(levels[i].bytes), truth[i].first, 0.35);
            }
        }
    }

    void levelsAreNamed_data() {
        QTest::addColumn<Hierarchy>("truth");
        QTest::addColumn<Cpu>("cpu");
        QTest::addColumn<int>("mebibytes");
        const Cpu usual = cpuWithCaches(32 << 10, 512 << 10, 32 << 20);
        const Hierarchy three{{32e3, 1}, {512e3, 4}, {32e6, 14}, {1e12, 100}};
        QTest::newRow("L1 L2 L3") << three << usual << 16;
        QTest::newRow("L1 L2 DRAM") << Hierarchy{{64e3, 1.5}, {4e6, 6}, {1e12, 100}}
                                    << cpuWithCaches(64 << 10, 4 << 20, 0) << 256;
        QTest::newRow("L1 L2 L3 L4 DRAM") << Hierarchy{{32e3, 1}, {256e3, 3.5}, {6e6, 12}, {128e6, 38}, {1e12, 85}}
                                          << cpuWithCaches(32 << 10, 256 << 10, 6 << 20) << 1024;
        // The step at 4 MB is the TLB's.
        QTest::newRow("L1 L2 L3 DRAM") << Hierarchy{{32e3, 1}, {512e3, 4}, {4e6, 13}, {32e6, 19}, {1e12, 100}} << usual
                                       << 256;
    }
    void levelsAreNamed() {
        QFETCH(Hierarchy, truth);
        QFETCH(Cpu, cpu);
        QFETCH(int, mebibytes);
        const auto levels = bench::findLevels(test::sampleLadder(truth, std::uint64_t(mebibytes) << 20), cpu);
        QCOMPARE(levelNames(levels), QTest::currentDataTag());
        QCOMPARE(levels[1].reportedBytes, cpu.l2Bytes);
        QCOMPARE(levels.back().reportedBytes.has_value(), levels.back().name == "L3");
    }

    void everyPairMeetsOnceAndNoCoreTwiceInARound() {
        std::mt19937 random(3);
        for (int trial = 0; trial < 100; ++trial) {
            auto cpus = test::cascadeLake(1 + random() % 2, 1 + random() % 9, 1 + random() % 4).cpus;
            std::erase_if(cpus, [&](const Cpu&) { return random() % 5 == 0; });
            std::set<bench::CpuPair> met;
            for (const auto& round : bench::scheduleRounds(cpus)) {
                std::set<std::uint32_t> busy;
                for (const auto& [a, b] : round) {
                    QVERIFY(a < b && b < cpus.size() && met.emplace(a, b).second);
                    QVERIFY(!busy.contains(cpus[a].core) && !busy.contains(cpus[b].core));
                    busy.insert({cpus[a].core, cpus[b].core});
                }
            }
            QCOMPARE(met.size(), cpus.size() * (cpus.size() - 1) / 2);
        }
        QCOMPARE(bench::scheduleRounds(test::cascadeLake(2, 64).cpus).size(), 512U);
    }

    void pairsRunSideBySideOnlyWhereThatChangesNothing() {
        const bench::Round round(64);
        for (const std::size_t capacity : {1, 8, 64}) {
            const auto fabric = [&](std::span<const bench::CpuPair> pairs) {
                const double latency = pairs.size() > capacity ? 120 : 100;
                return std::vector<std::optional<Estimate>>(pairs.size(), Estimate{latency, latency, latency});
            };
            QCOMPARE(bench::harmlessWidth(round, fabric), capacity);
        }
    }
};
LATSCOPE_TEST(BenchAnalysisTest);

#include "analysis_test.moc"
