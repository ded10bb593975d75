#include "core/compat/pcm_latency_report.h"
#include "tests/catalog/known_machines.h"
#include "tests/support/programs.h"
#include "tests/support/test.h"

using namespace latscope;
using namespace latscope::test;

class PcmLatencyTest : public QObject {
    Q_OBJECT

    /// Cores run at 2 GHz, and CPU n waits 15 + 10 n cycles a miss; CPU 1 is idle. DRAM runs at 1.25 GHz, and reads
    /// queue for 30 ticks on the socket of CPU 0 and 50 elsewhere.
    static std::uint64_t countOf(const std::string& event, std::uint64_t cpu) {
        const std::map<std::string, std::uint64_t> core{{"aperf", 2'000'000'000},
                                                        {"mperf", 1'000'000'000},
                                                        {"L1D_PEND_MISS.PENDING", 1000 * (15 + 10 * cpu)},
                                                        {"MEM_LOAD_RETIRED.L1_MISS", 800},
                                                        {"MEM_LOAD_RETIRED.FB_HIT", 200}};
        const std::map<std::string, std::uint64_t> other{{"tsc", 1'000'000'000},
                                                         {"UNC_M_RPQ_INSERTS", 2000},
                                                         {"UNC_M_RPQ_OCCUPANCY", cpu == 0 ? 60'000 : 100'000},
                                                         {"UNC_M_WPQ_INSERTS", 1000},
                                                         {"UNC_M_WPQ_OCCUPANCY", 125'000},
                                                         {"UNC_M_PMM_RPQ_INSERTS", 100},
                                                         {"UNC_M_PMM_RPQ_OCCUPANCY.ALL", 25'000}};
        return core.contains(event) && cpu != 1 ? core.at(event) : other.contains(event) ? other.at(event) : 0;
    }

    static QString printed(const Scene& scene, PcmLatencyReport::Options options = {}) {
        constexpr std::uint64_t second = 1'000'000'000;
        constexpr std::uint64_t dramKilohertz = 1'250'000;
        Plan plan = scene.plan();
        plan.referenceGhz = 1;
        Sample after{.tick = 1, .time = 1s};
        for (const Bank& bank : plan.banks) {
            for (const Site& site : bank.sites) {
                const auto end = after.words.size() + bank.wordsPerSite();
                for (const EventGroup& group : bank.groups) {
                    after.words.insert(after.words.end(), timeWords, second);
                    for (const Event& event : group)
                        after.words.push_back(countOf(event.name, raw(site.cpu)));
                }
                after.words.resize(end, dramKilohertz);
            }
        }
        PcmLatencyReport report(options);
        const auto started = report.start(plan);
        std::string text = started ? "" : started.error().message;
        if (started)
            for (const Sample& sample : {Sample{.words = std::vector<std::uint64_t>(after.words.size())}, after})
                report.advance(sample, text);
        return QString::fromStdString(text);
    }

private slots:
    void layoutIsPcmLatencys() {
        QCOMPARE(printed(Scene("Cascade Lake", {.cores = 2})),
                 "\n\nL1 Cache Miss Latency(ns) [Adding 5 clocks for L1 Miss]\n\n"
                 "Socket0 Thread0     Socket0 Thread1     Socket1 Thread0     Socket1 Thread1     \n"
                 "-----------------------------------------------------------------------------\n"
                 "Core0: 10.00        Core1: N/A        Core4: 30.00        Core5: 35.00        \n"
                 "Core2: 20.00        Core3: 25.00        Core6: 40.00        Core7: 45.00        \n"
                 "\n"
                 "Average latency per socket\n\nL1 Cache Miss Latency(ns) [Adding 5 clocks for L1 Miss]\n\n"
                 "Socket0: 18.33\nSocket1: 37.50\n\n"
                 "DDR read Latency(ns)\nSocket0: 24.00\nSocket1: 40.00\n");
    }

    void verboseCoversEverySocket() {
        const auto text = printed(Scene("Cascade Lake", {.sockets = 3, .cores = 1}), {.verbose = true});
        QVERIFY(text.contains("L1 Cache Latency ============================= \n"
                              "Core: 0\nL1 Occupancy read: 15000.00\nL1 Inserts read: 1000.00\n\n"
                              "Core: 1\nL1 Occupancy read: 0.00\nL1 Inserts read: 0.00\n\n"));
        QVERIFY(text.contains("DDR Latency =================================\n"
                              "Read Inserts Socket0: 6000.00\nRead Occupancy Socket0: 180000.00\n"));
        QVERIFY(text.contains("Read Occupancy Socket2: 300000.00\n\nWrite Inserts Socket0: 3000.00\n"));
        QVERIFY(text.endsWith("DDR write Latency(ns)\nSocket0: 100.00\nSocket1: 100.00\nSocket2: 100.00\n"));
    }

    void unevenSocketsKeepTheirColumns() {
        Scene scene("Cascade Lake", {.cores = 2, .threads = 1, .idStep = 2});
        scene.machine.cpus.erase(scene.machine.cpus.begin() + 1);
        QVERIFY(printed(scene).contains("Socket0 Thread0     Socket2 Thread0     \n"));
        QVERIFY(printed(scene).contains("Core0: 10.00        Core4: 30.00        \n"
                                        "                    Core6: 40.00        \n"));
    }

    void persistentMemory() {
        Scene scene("Cascade Lake", {.sockets = 1});
        QVERIFY(printed(scene, {.pmm = true}).endsWith("\n\nPMM read Latency(ns)\nSocket0: 200.00\n"));
        scene.limits[{"uncore_imc", Scope::Channel}].refusedEvents["UNC_M_PMM_RPQ_INSERTS"] = {Cause::NoPmm};
        QVERIFY(printed(scene, {.pmm = true}).endsWith("\n\nPMM read Latency(ns)\nSocket0: N/A\n"));
        QVERIFY(printed(Scene("Skylake-SP"), {.pmm = true}).endsWith("not supported on your processor\n"));
    }

    void missingSectionsAreExplained() {
        QVERIFY(!printed(Scene("Haswell-EP")).contains("DDR"));
        QVERIFY(printed(Scene("Sandy Bridge-EP")).contains("Core0: N/A"));
        VERIFY_ERROR(PcmLatencyReport({}).start(Scene("Zen 2").plan()), "no counter for it");
        const auto notes = PcmLatencyReport({}).start(Scene("Zen 3").plan());
        VERIFY_OK(notes);
        QVERIFY(notes->back().find("no 5 clocks are added") != std::string::npos);
    }

    void takesPcmLatencysFlags() {
        // It then prints an interval or says why it cannot, as this machine allows, but the usage is good.
        for (const QStringList& flags : {QStringList{"-i=1", "-pmm", "-v", "-silent"},
                                         {"-i", "--PMM", "--verbose", "/i=1", "/v", "/silent"},
                                         {"-i", "1", "-PMM"}}) {
            const auto outcome = runCli(QStringList{"pcm-latency", "--elevate", "never"} + flags);
            QVERIFY2(outcome.status == 0 ? outcome.out.count("Average latency") == 1 : outcome.status == 1,
                     outcome.err);
        }
        QVERIFY(runCli({"pcm-latency", "-h"}).out.contains("-i[=N]"));
        QCOMPARE(runCli({"pcm-latency", "-h"}).status, 0);
        for (const char* bad : {"-i=many", "-i=-1", "-i=", "--frobnicate"})
            QCOMPARE(runCli({"pcm-latency", bad}).status, 2);
    }
};
LATSCOPE_TEST(PcmLatencyTest);

#include "pcm_latency_test.moc"
