#include "tests/catalog/known_machines.h"
#include "tests/support/test.h"

using namespace latscope;
using namespace latscope::test;

#define COMPARE_FATE(plan, metric, fate) QCOMPARE(fateOf(plan, Metric::metric).c_str(), fate)

class PlannerTest : public QObject {
    Q_OBJECT

    static std::size_t largestGroup(const Bank& bank, std::string_view prefix = "") {
        std::ptrdiff_t largest = 0;
        for (const EventGroup& group : bank.groups)
            largest = std::max(
                largest, std::ranges::count_if(group, [&](const Event& e) { return e.name.starts_with(prefix); }));
        return std::size_t(largest);
    }

    static Scene guest(std::string_view generation) {
        Scene scene(generation, {.sockets = 1});
        scene.machine.virtualized = true;
        scene.removePmus("uncore_");
        scene.removePmus("amd_");
        scene.pmu("msr").aliases = {"tsc"};
        return scene;
    }

private slots:
    void watchdogTakesOneOfAmdsSixCounters() {
        Scene scene("Zen 3");
        QCOMPARE(largestGroup(*bankOf(scene.plan(), "cpu")), 6U);
        scene.inventory.nmiWatchdog = true;
        QCOMPARE(largestGroup(*bankOf(scene.plan(), "cpu")), 5U);
    }

    void watchdogMovesIntelsCyclesToAGeneralCounter() {
        Scene scene("Skylake-SP");
        scene.request = {};
        QCOMPARE(bankOf(scene.plan(), "cpu")->groups.size(), 2U);
        scene.inventory.nmiWatchdog = true;
        QCOMPARE(bankOf(scene.plan(), "cpu")->groups.size(), 3U);
    }

    void twoCounterErratumAppliesOnlyWithSmt() {
        for (const char* generation : {"Ivy Bridge-EP", "Haswell-EP", "Haswell"}) {
            const Plan plan = Scene(generation).plan();
            QCOMPARE(largestGroup(*bankOf(plan, "cpu"), "MEM_"), 2U);
            COMPARE_FATE(plan, L1MissLatency, "measured");
            QVERIFY(largestGroup(*bankOf(Scene(generation, {.threads = 1}).plan(), "cpu"), "MEM_") > 2);
        }
        QVERIFY(largestGroup(*bankOf(Scene("Broadwell-EP").plan(), "cpu"), "MEM_") > 2);
    }

    void twoCountersGiveEveryCoreMetric() {
        for (const KnownProcessor& processor : knownProcessors()) {
            Scene scene(processor.generation);
            const Draft full = scene.draft();
            for (std::size_t i = 0; i < full.banks.size(); ++i)
                if (full.banks[i].table->isCore())
                    scene.limits[{full.plan.banks[i].pmu, Scope::Cpu}].tooLarge = {{3, 3}};
            for (const Absence& absence : scene.plan().absences)
                QVERIFY2(!full.plan.measures(absence.metric),
                         fmt::format("{}: {}", processor.generation, nameOf(absence.metric)).c_str());
        }
    }

    void shedsIoThenTheSplitThenCache() {
        // With 4 ms turns, the slices have 8 groups with io and 3 without, and the cores have 2.
        Scene scene("Cascade Lake");
        scene.request.groups.erase(MetricGroup::Stalls);
        const auto at = [&](Duration interval) {
            scene.request.interval = interval;
            return scene.plan();
        };
        COMPARE_FATE(at(64ms), MmioWrites, "measured");
        COMPARE_FATE(at(63ms), MmioWrites, "interval_too_short");
        COMPARE_FATE(at(24ms), PcieReadBandwidth, "interval_too_short");
        COMPARE_FATE(at(24ms), LlcMissRemoteLatency, "measured");
        COMPARE_FATE(at(16ms), LlcMissRemoteLatency, "interval_too_short");
        COMPARE_FATE(at(16ms), L3HitRate, "measured");
        COMPARE_FATE(at(1ms), LlcMissLocalLatency, "interval_too_short");
        COMPARE_FATE(at(1ms), L3HitRate, "interval_too_short");
        COMPARE_FATE(at(1ms), L1MissLatency, "measured");
        COMPARE_FATE(at(1ms), LlcMissLatency, "measured");
        QCOMPARE(bankOf(at(1ms), "cpu")->groups.size(), 1U);
    }

    void manySocketsAndSparseIds() {
        const Scene scene("Sapphire Rapids", {.sockets = 70, .cores = 2, .idStep = 7});
        const Plan plan = scene.plan();
        CpuSet opened;
        for (const Site& site : bankOf(plan, "cpu")->sites)
            opened.insert(site.cpu);
        QVERIFY(opened == scene.machine.online());

        std::set<std::pair<SocketId, std::uint32_t>> channels;
        for (const Site& site : bankOf(plan, "uncore_imc")->sites)
            channels.insert({scene.machine.find(site.cpu)->socket, site.box});
        QCOMPARE(bankOf(plan, "uncore_imc")->sites.size(), 70U * 3);
        QCOMPARE(channels.size(), 70U * 3);
        QVERIFY(channels.contains({SocketId(69 * 7), 14}));
    }

    void chosenCpusLimitCoresAndSockets() {
        Scene scene("Ice Lake-SP");
        scene.request.cpus = {CpuId(7), CpuId(8)};
        const Plan plan = scene.plan();
        QCOMPARE(bankOf(plan, "cpu")->sites.size(), 2U);
        QCOMPARE(bankOf(plan, "uncore_imc")->sites.size(), 3U); // and none of the free-running boxes
        QCOMPARE(raw(bankOf(plan, "uncore_imc")->sites.front().cpu), 6U);
    }

    void eachKindOfCoreGetsItsOwnEvents() {
        const Plan plan = Scene("Arrow Lake").plan();
        for (const char* pmu : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
            const Bank* bank = bankOf(plan, pmu);
            QCOMPARE(bank->sites.size(), 4U);
            const auto latency = bank->pmu == "cpu_core" ? Metric::L1MissLatency : Metric::L1MissStall;
            QCOMPARE(std::ranges::count(bank->formulas, latency, &Formula::metric), 1);
        }
    }

    void choosingOneKindOfCoreDoesNotBlameTheOther() {
        Scene scene("Meteor Lake");
        scene.request.cpus = *scene.pmu("cpu_atom").cpus;
        COMPARE_FATE(scene.plan(), L1MissStall, "measured");
        COMPARE_FATE(scene.plan(), L1MissLatency, "not_requested");
    }

    void hybridModelWithoutEfficiencyCores() {
        Scene scene("Alder and Raptor Lake");
        scene.removePmus("cpu_atom");
        COMPARE_FATE(scene.plan(), L1MissLatency, "measured");
        COMPARE_FATE(scene.plan(), L1MissStall, "cpu_lacks_event");
    }

    void hybridModelBehindOnePmuGetsGenericEventsOnly() {
        Scene scene("Panther Lake");
        scene.removePmus("cpu_");
        scene.removePmus("uncore_");
        scene.inventory.pmus.push_back({.name = "cpu", .type = 4, .driver = "generic_arch_v6"});
        const Plan plan = scene.plan();
        COMPARE_FATE(plan, Ipc, "measured");
        COMPARE_FATE(plan, L1MissLatency, "kernel_too_old");
        COMPARE_FATE(plan, L1MissStall, "kernel_too_old");
        COMPARE_FATE(plan, DdrReadBandwidth, "kernel_too_old");
    }

    void unknownProcessorsGetNoGuessedEncoding() {
        for (const char* relative : {"Granite Rapids", "Lunar Lake", "Zen 5", "Neoverse V2"}) {
            Scene scene(relative);
            scene.machine.model.model = 0xfa;
            const Plan plan = scene.plan();
            QVERIFY(plan.generation.empty());
            for (const Bank& bank : plan.banks)
                for (const EventGroup& group : bank.groups)
                    for (const Event& event : group)
                        QVERIFY(event.type || bank.pmu == "msr" || event.config[0] == 0x08 || event.config[0] == 0x11);
            COMPARE_FATE(plan, Ipc, "measured");
            COMPARE_FATE(plan, L1MissLatency, "unknown_cpu");
            COMPARE_FATE(plan, DdrTotalBandwidth, "unknown_cpu");
            COMPARE_FATE(plan, L3HitRate, scene.machine.model.vendor == "GenuineIntel" ? "measured" : "unknown_cpu");
            COMPARE_FATE(plan, Frequency, scene.machine.model.vendor == "0x41" ? "unknown_cpu" : "measured");
        }
    }

    void guestWithoutCounters() {
        for (const char* generation : {"Cascade Lake", "Zen 3"}) {
            Scene scene = guest(generation);
            scene.removePmus("cpu");
            QVERIFY(scene.plan().banks.empty());
            COMPARE_FATE(scene.plan(), L1MissLatency, "no_vpmu");
            COMPARE_FATE(scene.plan(), Frequency, "no_vpmu");
            COMPARE_FATE(scene.plan(), DdrTotalBandwidth, "no_uncore_in_vm");
        }
    }

    void guestWithCoreCountersOnly() {
        const Plan plan = guest("Skylake-SP").plan();
        COMPARE_FATE(plan, L1MissLatency, "measured");
        COMPARE_FATE(plan, DdrReadLatency, "no_uncore_in_vm");
        COMPARE_FATE(plan, LlcMissLatency, "no_uncore_in_vm");
        // Without aperf and mperf, only Zen 4 and later have a reference clock.
        COMPARE_FATE(guest("Zen 4").plan(), L1MissLatency, "measured");
        COMPARE_FATE(guest("Zen 3").plan(), L1MissLatency, "partial_vpmu");
        COMPARE_FATE(guest("Zen 3").plan(), L1HitRate, "measured");
    }

    void whatTheHardwareLacks() {
        COMPARE_FATE(Scene("Ivy Bridge-EP").plan(), MmioReads, "cpu_lacks_event");
        QVERIFY(Scene("Ivy Bridge-EP").plan().whyAbsent(Metric::MmioReads)->detail.find("Haswell-EP") !=
                std::string::npos);
        COMPARE_FATE(Scene("Haswell-EP").plan(), DdrReadLatency, "cpu_lacks_event");
        COMPARE_FATE(Scene("Zen 2").plan(), L1MissLatency, "cpu_lacks_event");
        COMPARE_FATE(Scene("Skylake-SP").plan(), PmmReadLatency, "no_pmm");
        COMPARE_FATE(Scene("Zen 4", {.sockets = 1}).plan(), LlcMissRemoteLatency, "one_socket");
    }

    void missingPmusBlameTheRightParty() {
        Scene scene("Granite Rapids");
        scene.removePmus("uncore_imc");
        COMPARE_FATE(scene.plan(), DdrReadLatency, "firmware_hides_device");
        COMPARE_FATE(scene.plan(), LlcMissLatency, "measured");
        scene.removePmus("uncore_");
        COMPARE_FATE(scene.plan(), DdrTotalBandwidth, "driver_not_loaded");
        scene.inventory.pmus.push_back({.name = "uncore_type_0_0"});
        COMPARE_FATE(scene.plan(), DdrReadLatency, "kernel_too_old");
        scene.inventory.pmus.clear();
        COMPARE_FATE(scene.plan(), Ipc, "no_perf");

        Scene zen("Zen 4");
        zen.removePmus("amd_umc");
        COMPARE_FATE(zen.plan(), DdrReadBandwidth, "measured");
        zen.removePmus("amd_");
        COMPARE_FATE(zen.plan(), DdrReadBandwidth, "driver_not_loaded");
    }

    void aValueThatDoesNotFitIsNeverTruncated() {
        Scene scene("Ice Lake-SP");
        for (const char* box : {"uncore_cha_0", "uncore_cha_1", "uncore_cha_2"})
            scene.pmu(box).format["umask"] = "config:8-15";
        COMPARE_FATE(scene.plan(), LlcMissLatency, "kernel_too_old");
        COMPARE_FATE(scene.plan(), UncoreFrequency, "measured");

        Scene lion("Lunar Lake");
        lion.pmu("cpu_core").format["umask"] = "config:8-15";
        const Plan plan = lion.plan();
        QCOMPARE(std::ranges::count(bankOf(plan, "cpu_core")->formulas, Metric::L1HitRate, &Formula::metric), 1);
        QCOMPARE(largestGroup(*bankOf(plan, "cpu_core"), "MEM_LOAD_RETIRED.L1_HIT"), 0U);
    }

    void permissionIsBlamedOnlyWhereItWouldHelp() {
        Scene scene("Haswell-EP");
        for (const Bank& bank : scene.plan().banks)
            scene.limits[{bank.pmu, bank.scope}].refused = {Cause::Permission};
        const Plan plan = scene.plan();
        QVERIFY(plan.banks.empty());
        COMPARE_FATE(plan, L1MissLatency, "permission");
        COMPARE_FATE(plan, DdrTotalBandwidth, "permission");
        COMPARE_FATE(plan, DdrReadLatency, "cpu_lacks_event");
    }

    void oneFreeCounterLeavesTheRates() {
        Scene scene("Skylake-SP");
        scene.limits[{"uncore_imc", Scope::Channel}].tooLarge = {{2, 2}};
        COMPARE_FATE(scene.plan(), DdrReadLatency, "pmu_busy");
        COMPARE_FATE(scene.plan(), DdrTotalBandwidth, "measured");
    }

    void clocksAreCountedButNotShownForOtherGroups() {
        Scene scene("Skylake-SP");
        scene.request.groups = {MetricGroup::Cache};
        const Plan plan = scene.plan();
        COMPARE_FATE(plan, L1MissLatency, "not_requested");
        COMPARE_FATE(plan, Busy, "not_requested");
        COMPARE_FATE(plan, DdrTotalBandwidth, "not_requested");
        QVERIFY(bankOf(plan, "msr") != nullptr); // tells an idle CPU's ratios from real ones
        QVERIFY(bankOf(plan, "uncore_imc") == nullptr);
    }

    void aProcessHasTheCoreCountersToItself() {
        Scene scene("Alder and Raptor Lake");
        scene.request.process = ProcessId(1);
        const Plan plan = scene.plan();
        for (const char* pmu : {"cpu_core", "cpu_atom"}) {
            QCOMPARE(std::ranges::count(plan.banks, pmu, &Bank::pmu), 1);
            QVERIFY(bankOf(plan, pmu)->scope == Scope::Process);
            QCOMPARE(std::ranges::count(bankOf(plan, pmu)->formulas, Metric::Frequency, &Formula::metric), 1);
        }
        COMPARE_FATE(plan, DdrReadBandwidth, "measured");
    }
};
LATSCOPE_TEST(PlannerTest);

#include "planner_test.moc"
