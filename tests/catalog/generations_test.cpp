#include "core/base/text.h"
#include "tests/catalog/known_machines.h"
#include "tests/support/test.h"

using namespace latscope;
using namespace latscope::test;

class GenerationsTest : public QObject {
    Q_OBJECT

    static Result<Catalog> parseWith(std::string_view table) {
        static std::string text;
        text = fmt::format(R"({{"t": {{"pmus": ["cpu"], "scope": "cpu", "counters": 4, {}}}}})", table);
        static std::array<EmbeddedFile, 2> files;
        files = {
            {{"generations.json", R"({"generations": [], "unknownCpu": ["f/t"], "everyCpu": []})"}, {"f.json", text}}};
        return Catalog::parse(files);
    }

private slots:
    void everyTableParses() {
        const auto catalog = Catalog::parse(catalogFiles());
        VERIFY_OK(catalog);
        QCOMPARE(catalog->generations().size(), knownProcessors().size());
    }

    void mistakesInATableAreNamed() {
        const std::string events = R"("events": {"a": {"name": "A", "terms": "event=1"}}, )";
        VERIFY_OK(parseWith(events + R"("recipes": {"ipc": {"formula": "ratio", "parts": ["a / a"]}})"));
        VERIFY_ERROR(parseWith(events + R"("recipes": {"ipc": {"formula": "ratio", "parts": ["a / b"]}})"), "'b'");
        VERIFY_ERROR(parseWith(events + R"("recipes": {"ipk": {"formula": "ratio", "parts": ["a"]}})"), "ipk");
        VERIFY_ERROR(parseWith(events + R"("recipes": {}, "countres": 2)"), "countres");
        VERIFY_ERROR(parseWith(R"("events": {"a": {"name": "A", "terms": "event"}}, "recipes": {})"), "not a term");
        VERIFY_ERROR(parseWith(R"("extends": "t")"), "extends itself");
        VERIFY_ERROR(parseWith(R"("extends": "elsewhere/t")"), "elsewhere.json");
    }

    void measuresWhatTheVendorAllows_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const KnownProcessor& processor : knownProcessors())
            QTest::newRow(processor.generation.c_str()) << index++;
    }
    void measuresWhatTheVendorAllows() {
        QFETCH(int, index);
        const KnownProcessor& processor = knownProcessors()[std::size_t(index)];
        const auto listed = split(processor.metrics, " ");
        for (const bool watchdog : {false, true}) {
            Scene scene(processor.generation);
            scene.inventory.nmiWatchdog = watchdog;
            const Plan plan = scene.plan();
            QCOMPARE(plan.generation, processor.generation);
            for (const Absence& absence : plan.absences) {
                const auto key = infoOf(absence.metric).key;
                const auto cause = absence.why.cause;
                const auto context = fmt::format("{}: {} {}", key, nameOf(cause), absence.why.detail);
                QVERIFY2(std::ranges::count(listed, key) == 0 && key != "ipc", context.c_str());
                // A healthy machine gives no reason to blame the kernel or the firmware.
                QVERIFY2(cause == Cause::CpuLacksEvent || cause == Cause::UnverifiedRecipe || cause == Cause::NoPmm ||
                             infoOf(absence.metric).group == MetricGroup::Os,
                         context.c_str());
            }
            for (const Metric metric : allOf<Metric>())
                if (plan.measures(metric) && metric != Metric::Ipc)
                    QVERIFY2(std::ranges::count(listed, nameOf(metric)) != 0, std::string(nameOf(metric)).c_str());
        }
    }

    void amdModelRanges_data() {
        QTest::addColumn<uint>("family");
        QTest::addColumn<QString>("generations"); // one digit for each 16 models, or '-' for none
        QTest::newRow("0x17") << 0x17U << "11122122-p2-----";
        QTest::newRow("0x19") << 0x19U << "34333344444-----";
        QTest::newRow("0x1a") << 0x1aU << "555-5-55-----p--";
        QTest::newRow("0x15") << 0x15U << "----------------";
    }
    void amdModelRanges() {
        QFETCH(uint, family);
        QFETCH(QString, generations);
        for (std::uint32_t model = 0; model < 256; ++model) {
            char digit = generations[model / 16].toLatin1();
            if (digit == 'p') // 0x90 and 0x91 are Zen 2, and 0xd0 to 0xd7 Zen 5
                digit = family == 0x17 ? "2-"[model > 0x91] : "5-"[model > 0xd7];
            const Generation* found = Catalog::builtIn()->find({"AuthenticAMD", "", family, model});
            QCOMPARE(fmt::format("{:#x} {}", model, found != nullptr ? found->name : "Zen -"),
                     fmt::format("{:#x} Zen {}", model, digit));
        }
    }

    void encodings_data() {
        QTest::addColumn<QString>("generation");
        QTest::addColumn<QString>("metric");
        QTest::addColumn<quint64>("config");
        QTest::addColumn<quint64>("config1");
        const auto row = [](const char* generation, const char* metric, quint64 config, quint64 config1 = 0) {
            QTest::addRow("%s %s %llx %llx", generation, metric, config, config1)
                << generation << metric << config << config1;
        };
        row("Sandy Bridge-EP", "llc_miss_latency_ns", 0x336, 0xc1000000);
        row("Sandy Bridge-EP", "pcie_read_gbps", 0x135, 0x19eULL << 23);
        row("Ivy Bridge-EP", "pcie_read_gbps", 0x135, 0x1e4ULL << 52);
        for (const quint64 opcode : {0x194, 0x19c, 0x1e5, 0x1e6})
            row("Ivy Bridge-EP", "pcie_write_gbps", 0x135, opcode << 52);
        row("Haswell-EP", "pcie_write_gbps", 0x80135, 0x1c8000000000003e);
        row("Broadwell-EP", "pcie_write_gbps", 0x80135, 0x180000000000003e);
        row("Broadwell-EP", "mmio_reads_per_s", 0x335, 0x5870000000000000);
        row("Broadwell-EP", "mmio_writes_per_s", 0x335, 0x58f0000000000000);
        row("Skylake-SP", "llc_miss_latency_ns", 0x2136, 0x4043300000000);
        row("Skylake-SP", "llc_miss_local_latency_ns", 0x2136, 0x4043200000000);
        row("Skylake-SP", "llc_miss_remote_latency_ns", 0x2135, 0x4043100000000);
        row("Cascade Lake", "pcie_read_gbps", 0x1435, 0x43c3300000000);
        row("Cascade Lake", "pcie_write_gbps", 0x1435, 0x4903300000000);
        row("Cascade Lake", "pcie_write_gbps", 0x1435, 0x4003300000000);
        row("Cascade Lake", "mmio_reads_per_s", 0x1135, 0x40040e3300000000);
        row("Cascade Lake", "mmio_writes_per_s", 0x2135, 0x40041e3300000000);
        row("Ice Lake-SP", "llc_miss_latency_ns", 0xc817fe00000136);
        row("Sierra Forest", "llc_miss_latency_ns", 0xc827fe00000136);
        row("Lunar Lake", "l1_hit_rate", 0x100000001d1);
        row("Tiger Lake", "ddr_write_gbps", 0x30ff);
        row("Zen 3", "ddr_total_gbps", 0x1000038c7);
        row("Zen 4", "ddr_read_gbps", 0x10700fe1f);
        row("Zen 4", "llc_miss_latency_ns", 0x303c00000003fac);
        row("Neoverse V2", "memory_stall_share", 0x4005);
    }
    void encodings() {
        QFETCH(QString, generation);
        QFETCH(QString, metric);
        QFETCH(quint64, config);
        QFETCH(quint64, config1);
        Scene scene(generation.toStdString());
        scene.removePmus("amd_umc");
        std::set<EventConfig> used;
        for (const Bank& bank : scene.plan().banks)
            for (const Formula& formula : bank.formulas)
                if (nameOf(formula.metric) == metric.toStdString())
                    for (const auto* side : {&formula.numerator, &formula.denominator})
                        for (const Term& term : *side)
                            used.insert(bank.groups[term.group][term.event].config);
        QVERIFY(used.contains({config, config1, 0}));
    }

    void unconfirmedRecipesAreAbsent() {
        using enum Metric;
        const std::vector<std::pair<const char*, Metric>> unconfirmed{{"Sandy Bridge-EP", L2HitRate},
                                                                      {"Sandy Bridge-EP", L3HitRate},
                                                                      {"Sapphire Rapids", LlcMissCxlLatency},
                                                                      {"Granite Rapids", LlcMissCxlLatency},
                                                                      {"Sierra Forest", LlcMissCxlLatency},
                                                                      {"Sierra Forest", LlcMissRemoteLatency},
                                                                      {"Tiger Lake", LlcMissLatency},
                                                                      {"Rocket Lake", LlcMissLatency},
                                                                      {"Alder and Raptor Lake", LlcMissLatency},
                                                                      {"Lunar Lake", DdrReadLatency},
                                                                      {"Panther Lake", DdrReadLatency},
                                                                      {"Arrow Lake", MissesInFlight},
                                                                      {"Neoverse V2", Frequency}};
        for (const auto& [generation, metric] : unconfirmed)
            QVERIFY2(fateOf(Scene(generation).plan(), metric) == "unverified_recipe", generation);
    }

    /// Each of these is the least that the counters allow, with the watchdog on and the default groups.
    void fewGroupsMultiplex_data() {
        QTest::addColumn<QString>("generation");
        QTest::addColumn<QString>("pmu");
        QTest::addColumn<int>("groups");
        const auto row = [](const char* generation, const char* pmu, int groups) {
            QTest::addRow("%s %s", generation, pmu) << generation << pmu << groups;
        };
        row("Haswell-EP", "cpu", 5);
        row("Cascade Lake", "cpu", 3);
        row("Ice Lake-SP", "cpu", 2);
        row("Sapphire Rapids", "cpu", 3);
        row("Lunar Lake", "cpu_core", 3);
        row("Alder and Raptor Lake", "cpu_atom", 2);
        row("Zen 2", "cpu", 2);
        row("Zen 4", "cpu", 3);
        row("Neoverse N1", "armv8_pmuv3_0", 2);
        row("Skylake-SP", "uncore_imc", 2);
        row("Granite Rapids", "uncore_imc", 6);
        row("Granite Rapids", "uncore_cha", 3);
        row("Zen 3", "amd_df", 2);
    }
    void fewGroupsMultiplex() {
        QFETCH(QString, generation);
        QFETCH(QString, pmu);
        Scene scene(generation.toStdString());
        scene.inventory.nmiWatchdog = true;
        scene.request = {};
        const Plan plan = scene.plan();
        QVERIFY(bankOf(plan, pmu.toStdString()) != nullptr);
        QTEST(int(bankOf(plan, pmu.toStdString())->groups.size()), "groups");
        // The default interval must be long enough for the default groups.
        for (const Absence& absence : plan.absences)
            QVERIFY(absence.why.cause != Cause::IntervalTooShort);
    }
};
LATSCOPE_TEST(GenerationsTest);

#include "generations_test.moc"
