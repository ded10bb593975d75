#include "core/analysis/served.h"
#include "core/analysis/verdict.h"
#include "core/recording/writer.h"
#include "tests/generate/scratch.h"
#include "tests/support/synthetic_machine.h"
#include "tests/support/test.h"

namespace latscope::test {
namespace {

/// What a program does in one second on one 3 GHz core of a Cascade Lake, where L2 takes 14 cycles, L3 70 and DRAM 300.
struct Program {
    double instructions, l1Hits, bufferHits, l2Hits, l3Hits, l3Misses;
    double missCycles; ///< in which any miss is under way
    double occupancy;  ///< the misses' waits, added up
    double stalled, walking;
    double machineGbps;
};
constexpr double cyclesPerSecond = 3e9;

// Each step is one load that waits 300 cycles, and two more instructions: 1e7 steps. Huge pages keep walks away.
constexpr Program pointerChase{3e7, 0, 0, 0, 0, 1e7, 2.95e9, 2.95e9, 2.94e9, 1e6, 0.64};
// 12 GB/s is 1.875e8 lines, each read by 8 loads of which prefetchers make 4 hit, and 4 instructions a load. Just 3% of
// the lines are demand misses of L3, so it looks cached; but 9 fill buffers stay busy. Other threads bring it to 85
// GB/s.
constexpr Program stream{6e9 / 2, 7.5e8, 5.6e8, 1.7e8, 1.2e7, 5.6e6, 2.9e9, 2.6e10, 1.6e9, 3e7, 85};
// One load on each of 8,192 pages, all in L2: a walk of 45 cycles, 14 for the load, and 3 instructions.
constexpr Program tlbThrash{1.5e8, 0, 0, 5e7, 0, 1e3, 7e8, 7e8, 2.8e9, 2.25e9, 0.01};
// Three instructions a cycle, a fifth of them loads, all in L1.
constexpr Program computeLoop{9e9, 1.8e9, 0, 1e4, 1e3, 1e2, 2e5, 2e5, 6e7, 1e4, 0.01};
// 1,000 instructions take 400 cycles and hold 300 loads, of which 6 wait 300 cycles each: 2,200 cycles in all.
constexpr Program twoPercentMissing{1.364e9, 4.01e8, 0, 0, 0, 8.18e6, 2.45e9, 2.45e9, 2.4e9, 1.5e8, 0.52};

double countOf(const Program& program, std::string_view event) {
    const double l2Misses = program.l3Hits + program.l3Misses;
    const double l1Misses = program.l2Hits + l2Misses;
    const std::pair<std::string_view, double> counts[] = {{"REF_TSC", 2.5e9},
                                                          {"tsc", 2.5e9},
                                                          {"mperf", 2.5e9},
                                                          {"aperf", cyclesPerSecond},
                                                          {"CPU_CLK", cyclesPerSecond},
                                                          {"INST_RETIRED", program.instructions},
                                                          {"L1_MISS+", l1Misses + program.bufferHits},
                                                          {"L1_HIT", program.l1Hits},
                                                          {"L1_MISS", l1Misses},
                                                          {"FB_HIT", program.bufferHits},
                                                          {"L2_HIT", program.l2Hits},
                                                          {"L2_MISS", l2Misses},
                                                          {"L3_HIT", program.l3Hits},
                                                          {"L3_MISS", program.l3Misses},
                                                          {"PENDING_CYCLES", program.missCycles},
                                                          {"L1D_PEND_MISS", program.occupancy},
                                                          {"STALLS", program.stalled},
                                                          {"WALK", program.walking},
                                                          {"CAS_COUNT.RD", program.machineGbps * 1e9 / 64}};
    for (const auto& [part, count] : counts)
        if (event.find(part) != std::string_view::npos)
            return count;
    return 0;
}

struct Judged {
    Verdict verdict;
    Served served;
};

const MetricGroups withoutStalls{MetricGroup::Latency, MetricGroup::Cache, MetricGroup::Memory};
const MetricGroups withStalls{MetricGroup::Latency, MetricGroup::Cache, MetricGroup::Memory, MetricGroup::Stalls};
const MachinePeaks measuredPeaks{100, 100};

/// Through the real planner, writer, reader and formulas.
Result<Judged> judged(const Program& program, const MetricGroups& groups = withStalls,
                      const MachinePeaks& peaks = measuredPeaks, bool hasPmu = true) {
    Machine machine = cascadeLake(1, 1, 1);
    machine.virtualized = !hasPmu;
    PmuInventory pmus = cascadeLakePmus(machine, 1, 1);
    pmus.pmus.resize(hasPmu ? pmus.pmus.size() : 1);
    Plan plan =
        planCounters(machine, pmus, *Catalog::builtIn(), {.groups = groups, .interval = 1s, .process = ProcessId{42}})
            .plan;
    plan.referenceGhz = 2.5;
    Sample after{plan.id, 1, 1s};
    for (const Bank& bank : plan.banks) {
        for (std::size_t site = 0; site < bank.sites.size(); ++site) {
            const auto end = after.words.size() + bank.wordsPerSite();
            for (const EventGroup& group : bank.groups) {
                after.words.insert(after.words.end(), timeWords, 1'000'000'000);
                for (const Event& event : group)
                    after.words.push_back(std::uint64_t(countOf(program, event.name)));
            }
            after.words.resize(end);
        }
    }
    const Scratch scratch;
    const auto writer = RecordingWriter::create(scratch / "a", {.info = {.command = "./app"}});
    LATSCOPE_TRY(writer);
    LATSCOPE_TRY((*writer)->onPlan(plan));
    LATSCOPE_TRY((*writer)->onSample({plan.id, 0, 0s, {}, std::vector<std::uint64_t>(after.words.size())}));
    LATSCOPE_TRY((*writer)->onSample(after));
    LATSCOPE_TRY((*writer)->finish());
    auto recording = Recording::open(scratch / "a");
    LATSCOPE_TRY(recording);
    const auto summary = summarize(*recording);
    LATSCOPE_TRY(summary);
    return Judged{judge(*summary, recording->contents(), peaks), servedIn(*summary)};
}

QByteArray kindOf(const Result<Judged>& outcome) {
    return QByteArray::fromStdString(outcome ? std::string(nameOf(outcome->verdict.kind)) : outcome.error().message);
}

Program withBandwidth(Program program, double gbps) {
    program.machineGbps = gbps;
    return program;
}

} // namespace

class VerdictTest : public QObject {
    Q_OBJECT

private slots:
    void fivePrograms() {
        for (const MachinePeaks& peaks : {measuredPeaks, MachinePeaks()}) {
            QCOMPARE(kindOf(judged(pointerChase, withStalls, peaks)), "latency_bound");
            QCOMPARE(kindOf(judged(stream, withStalls, peaks)), "bandwidth_bound");
            QCOMPARE(kindOf(judged(tlbThrash, withStalls, peaks)), "tlb_bound");
            QCOMPARE(kindOf(judged(computeLoop, withStalls, peaks)), "not_memory_bound");
            QCOMPARE(kindOf(judged(twoPercentMissing, withStalls, peaks)), "latency_bound");
        }
    }

    void withoutStallCountersItIsRightOrCannotTell() {
        QCOMPARE(kindOf(judged(pointerChase, withoutStalls)), "latency_bound");
        QCOMPARE(kindOf(judged(stream, withoutStalls)), "bandwidth_bound");
        QCOMPARE(kindOf(judged(withBandwidth(stream, 12), withoutStalls)), "bandwidth_bound");
        QCOMPARE(kindOf(judged(computeLoop, withoutStalls)), "not_memory_bound");
        QCOMPARE(kindOf(judged(twoPercentMissing, withoutStalls)), "latency_bound");
        const auto thrash = judged(tlbThrash, withoutStalls);
        QCOMPARE(kindOf(thrash), "cannot_tell");
        QVERIFY(thrash->verdict.command.find("stalls") != std::string::npos);
    }

    void aStallCounterThatReadsZeroIsNotBelieved() {
        Program filtered = pointerChase;
        filtered.stalled = 0;
        QCOMPARE(kindOf(judged(filtered)), "latency_bound");
    }

    void aStreamingNeighbourDoesNotChangeIt() {
        QCOMPARE(kindOf(judged(withBandwidth(pointerChase, 90))), "latency_bound");
        QCOMPARE(kindOf(judged(withBandwidth(computeLoop, 90))), "not_memory_bound");
    }

    void tellsTheMachinesLimitFromOneCores() {
        QVERIFY(judged(stream)->verdict.reason.find("85% of this machine's measured peak") != std::string::npos);
        const auto alone = judged(withBandwidth(stream, 12));
        QCOMPARE(kindOf(alone), "bandwidth_bound");
        QVERIFY(alone->verdict.nextStep.find("more cores") != std::string::npos);
    }

    void givesItsFiguresAndANextStep() {
        const auto outcome = judged(twoPercentMissing);
        VERIFY_OK(outcome);
        QCOMPARE(outcome->verdict.subject, Scope::Process);
        QCOMPARE(outcome->verdict.figures[0].key, "memory_stall_share");
        QCOMPARE(outcome->verdict.figures[0].value, 0.8);
        QVERIFY(outcome->verdict.command.starts_with("perf mem record -- ./app"));
    }

    void withNoPmuItSaysWhy() {
        const auto outcome = judged(pointerChase, {MetricGroup::Latency, MetricGroup::Os}, {}, false);
        QCOMPARE(kindOf(outcome), "cannot_tell");
        QVERIFY2(outcome->verdict.reason.find("virtual machine") != std::string::npos, outcome->verdict.reason.c_str());
    }

    void whereTheLoadsWereServed() {
        const Served served = judged({1e9, 900e6, 0, 60e6, 30e6, 10e6})->served;
        QCOMPARE(served.size(), 4U);
        for (std::size_t i = 0; i < 4; ++i)
            VERIFY_NEAR(served[i].share, (std::array{0.9, 0.06, 0.03, 0.01}[i]), 1e-9);
        QCOMPARE(served.back().source, LoadSource::Dram);
        QCOMPARE(servedFromHitRates(0.9, 0.5, {}).back().source, LoadSource::BeyondL2);
        QCOMPARE(servedFromHitRates(0.9, {}, 0.5).back().source, LoadSource::BeyondL1);
        QVERIFY(servedFromHitRates({}, 0.5, 0.5).empty());
    }
};
LATSCOPE_TEST(VerdictTest);

} // namespace latscope::test

#include "verdict_test.moc"
