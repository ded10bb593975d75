#include "core/doctor/diagnose.h"
#include "core/etw/trace_sampler.h"
#include "core/metrics/evaluator.h"
#include "tests/etw/fake_system.h"
#include "tests/support/test.h"

namespace latscope::test {
namespace {

/// A sampler on a fake Windows, seen as a front end sees it.
class Observation {
public:
    explicit Observation(FakeWindows& windows, const Request& request = trialRequest())
        : windows_(windows), sampler_(*etw::openTrace(windows, request)),
          plan_(*planFromJson(planToJson(sampler_->plan()))),
          evaluator_(plan_), sample_{.words = std::vector<std::uint64_t>(plan_.wordCount())} {
        sampler_->read(sample_.words);
        advance();
    }

    void advance() {
        const Sample before = sample_;
        windows_.pass(100ms);
        sample_.time += 100ms;
        sampler_->read(sample_.words);
        evaluator_.evaluate(before, sample_, interval_);
    }

    [[nodiscard]] Reading reading(Metric metric, std::uint32_t cpu = 0) const {
        const auto& series = evaluator_.series();
        return interval_.readings.at(std::ranges::find(series, Series{Scope::Cpu, cpu, 0, metric}) - series.begin());
    }

    /// "KEY=VALUE ..." for one CPU.
    [[nodiscard]] QString values(std::uint32_t cpu = 0) const {
        QStringList pairs;
        for (const Series& series : evaluator_.series())
            if (series.scope == Scope::Cpu && series.id == cpu)
                pairs
                    << fmt::format("{}={:.4g}", infoOf(series.metric).key, reading(series.metric, cpu).value()).c_str();
        return pairs.join(' ');
    }

    [[nodiscard]] QString cause(Metric metric) const {
        const Refusal* refusal = plan_.whyAbsent(metric);
        return refusal != nullptr ? std::string(nameOf(refusal->cause)).c_str() : "measured";
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    Sampler* operator->() { return sampler_.get(); }

private:
    FakeWindows& windows_;
    std::unique_ptr<Sampler> sampler_;
    Plan plan_;
    Evaluator evaluator_;
    Sample sample_;
    Interval interval_;
};

// Worked out from the rates in fake_system.cpp.
constexpr auto intelStockValues = "frequency_ghz=3 ipc=1.2 busy=0.5 l3_hit_rate=0.75 l3_mpki=5";

} // namespace

class CountingTest : public QObject {
    Q_OBJECT

private slots:
    void theIntelListGivesTheClockAndTheLastLevel() {
        FakeWindows windows;
        windows.list = sharedSources("intel-profile-sources.txt");
        SKIP_UNLESS(!windows.list.sources.empty(), "the reference folder is missing");
        const Observation seen(windows);
        QCOMPARE(seen.values(0), intelStockValues);
        QCOMPARE(seen.values(1), "frequency_ghz=3 ipc=1.2 busy=0.25 l3_hit_rate=0.75 l3_mpki=5");
        QCOMPARE(seen.cause(Metric::L1MissLatency), "source_not_registered");
        QCOMPARE(seen.cause(Metric::DdrReadLatency), "not_on_windows");
        for (const Metric metric : allOf<Metric>())
            QVERIFY(seen.plan().measures(metric) == (seen.cause(metric) == "measured") ||
                    metric == Metric::ProbeLatency || metric == Metric::DramClock);
    }

    void theZen2ListGivesL1AndNothingUnderAnotherName() {
        FakeWindows windows;
        windows.hardware = zen2Desktop();
        windows.list = sharedSources("zen2-profile-sources.txt");
        SKIP_UNLESS(!windows.list.sources.empty(), "the reference folder is missing");
        const Observation seen(windows);
        QCOMPARE(seen.values(), "l1_hit_rate=0.9 l1_mpki=50");
        QCOMPARE(seen.cause(Metric::Ipc), "cpu_lacks_event");
        QCOMPARE(seen.cause(Metric::L3Mpki), "cpu_lacks_event");
    }

    void amdsCacheMissesIsNotTakenForL3() {
        FakeWindows windows;
        windows.hardware = zen2Desktop();
        windows.list = {};
        addSources(windows.list, {"TotalIssues", "TotalCycles", "CacheMisses"});
        const Observation seen(windows);
        QCOMPARE(seen.values(), "ipc=1.2");
        QCOMPARE(seen.cause(Metric::L3Mpki), "unverified_recipe");
    }

    void theSlowReferenceClockIsNeverUsed() {
        FakeWindows windows;
        windows.list = {};
        addSources(windows.list, {"InstructionRetired", "UnhaltedCoreCycles", "UnhaltedReferenceCycles"});
        QCOMPARE(Observation(windows).values(), "ipc=1.2");
    }

    void registeredEventsGiveL1MissLatency() {
        // 3300 / 60 + 5 cycles at 3 GHz, from the combined event or from Intel's two.
        FakeWindows windows;
        addSources(windows.list, {"L1D_PEND_MISS.PENDING", "MEM_LOAD_RETIRED.L1_MISS", "MEM_LOAD_RETIRED.FB_HIT"});
        {
            const Observation seen(windows);
            VERIFY_NEAR(seen.reading(Metric::L1MissLatency).value(), 20, 1e-6);
            QCOMPARE(seen.cause(Metric::L3HitRate), "pmu_busy");
        }
        addSources(windows.list, {"MEM_LOAD_RETIRED.L1_MISS+FB_HIT"});
        QCOMPARE(Observation(windows).values(),
                 "l1_miss_latency_ns=20 frequency_ghz=3 ipc=1.2 busy=0.5 l3_hit_rate=0.75 l1_mpki=33.33 l3_mpki=5");
    }

    void anEventTiedToOneCounterIsNotUsed() {
        FakeWindows windows;
        windows.hardware.model.model = 0x3c; // Haswell
        addSources(windows.list, {"L1D_PEND_MISS.PENDING", "MEM_LOAD_UOPS_RETIRED.L1_MISS+HIT_LFB"});
        QCOMPARE(Observation(windows).cause(Metric::L1MissLatency), "not_on_windows");
    }

    void eachKindOfCoreGetsOnlyWhatIsTrueOfIt() {
        FakeWindows windows;
        windows.hardware.model.model = 0xaa; // Meteor Lake
        windows.hardware.cpus[0].kind = CoreKind::Performance;
        windows.hardware.cpus[1].kind = CoreKind::Efficiency;
        windows.hardware.cpus[1].l3Bytes = 0;
        addSources(windows.list, {"L1D_PEND_MISS.PENDING", "MEM_LOAD_COMPLETED.L1_MISS_ANY"});
        const Observation seen(windows);
        QCOMPARE(seen.values(0), QString("l1_miss_latency_ns=20 ") + intelStockValues);
        QCOMPARE(seen.values(1), "frequency_ghz=3 ipc=1.2 busy=0.25");
    }

    void aSecondProcessorGroupIsNumberedFrom64() {
        FakeWindows windows;
        windows.hardware.cpus[1].id = CpuId(64);
        const Observation seen(windows, {.cpus = {CpuId(64)}});
        VERIFY_NEAR(seen.reading(Metric::Busy, 64).value(), 0.25, 1e-6);
        QCOMPARE(seen.values(0), "");
    }

    void aSourceThatDoesNotCountCostsOnlyItsOwnMetrics() {
        FakeWindows windows;
        windows.rates["LLCReference"] = 0;
        const Observation seen(windows);
        QCOMPARE(seen.values(), "frequency_ghz=3 ipc=1.2 busy=0.5 l3_mpki=5");
        QCOMPARE(seen.cause(Metric::L3HitRate), "unverified_recipe");
    }

    void withFewCountersTheLeastImportantMetricGoes() {
        for (const bool silently : {false, true}) {
            FakeWindows windows;
            windows.freeCounters = 4;
            windows.failsSilently = silently;
            const Observation seen(windows);
            QCOMPARE(seen.values(), "frequency_ghz=3 ipc=1.2 busy=0.5 l3_mpki=5");
            QCOMPARE(seen.cause(Metric::L3HitRate), "pmu_busy");
        }
    }

    void nothingIsTracedThatWasNotAskedFor() {
        FakeWindows windows;
        QCOMPARE(Observation(windows, {.groups = {}}).cause(Metric::Ipc), "not_requested");
        QCOMPARE(Observation(windows, {.interval = 1ms}).cause(Metric::Ipc), "interval_too_short");
        QCOMPARE(windows.tracesStarted, 0);
        QCOMPARE(Observation(windows, {.groups = {MetricGroup::Cache}}).values(), "l3_hit_rate=0.75 l3_mpki=5");
        QCOMPARE(windows.tracesRunning, 0);
    }

    void lostEventsAreReportedAndLeaveAGapNotAWrongValue() {
        FakeWindows windows;
        Observation seen(windows);
        QCOMPARE(seen->takeRemark(), "");
        windows.losesEventsOf = CpuId(0);
        seen.advance();
        QCOMPARE(seen.reading(Metric::Ipc, 0).gap, Gap::NotScheduled);
        QCOMPARE(seen.reading(Metric::Ipc, 1).gap, Gap::None);
        QVERIFY(seen->takeRemark().starts_with("Windows has dropped trace events"));
        windows.losesEventsOf.reset();
        seen.advance();
        QCOMPARE(seen.values(), intelStockValues);
        QCOMPARE(seen->takeRemark(), "");
    }

    void aTraceStoppedFromOutsideIsReported() {
        FakeWindows windows;
        Observation seen(windows);
        windows.stoppedFromOutside = true;
        seen.advance();
        QCOMPARE(seen.reading(Metric::Ipc).gap, Gap::NotScheduled);
        QVERIFY(seen->takeRemark().ends_with("another program may have stopped it"));
    }

    void aProcessGetsAReasonAndMachineWideValues() {
        FakeWindows windows;
        Observation seen(windows, {.process = ProcessId(4242)});
        QVERIFY(seen->takeRemark().starts_with("Windows cannot count one program"));
        QCOMPARE(seen.values(), intelStockValues);
        QVERIFY(!seen->finished());
        windows.processAlive = false;
        QVERIFY(seen->finished());
    }
};

LATSCOPE_TEST(CountingTest);

} // namespace latscope::test

#include "counting_test.moc"
