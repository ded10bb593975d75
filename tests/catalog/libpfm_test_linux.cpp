#include "tests/catalog/known_machines.h"
#include "tests/support/test.h"

#include <perfmon/pfmlib.h>

using namespace latscope;
using namespace latscope::test;

/// libpfm4 keeps event tables of its own, so it is a second witness for the stalls group.
class LibpfmTest : public QObject {
    Q_OBJECT

    /// The event, unit mask and threshold of an x86 event select register.
    static std::optional<std::uint64_t> encode(const std::string& name) {
        std::array<std::uint64_t, 4> codes{};
        pfm_pmu_encode_arg_t request{.codes = codes.data(), .size = sizeof request, .count = int(codes.size())};
        if (pfm_get_os_event_encoding(name.c_str(), PFM_PLM3, PFM_OS_NONE, &request) != PFM_SUCCESS)
            return std::nullopt;
        return codes[0] & 0xf'ff84'ffff;
    }

    static std::string inLibpfmSpelling(std::string name) {
        static const std::map<std::string, std::string> renamed{
            {"ls_not_halted_cyc", "CYCLES_NOT_IN_HALT"},
            {"ls_alloc_mab_count", "ALLOC_MAB_COUNT"},
            {"ls_alloc_mab_count:c1", "ALLOC_MAB_COUNT:c=1"},
            {"ex_no_retire.load_not_complete", "CYCLES_NO_RETIRE:NOT_COMPLETE_MISSING_LOAD"},
            {"DTLB_LOAD_MISSES.WALK_DURATION:c1", "DTLB_LOAD_MISSES:WALK_DURATION:c=1"}};
        if (const auto known = renamed.find(name); known != renamed.end())
            return known->second;
        std::ranges::replace(name, '.', ':');
        return name;
    }

private slots:
    void initTestCase() {
        qputenv("LIBPFM_ENCODE_INACTIVE", "1");
        QCOMPARE(pfm_initialize(), PFM_SUCCESS);
        if (!encode("spr::INST_RETIRED:ANY_P"))
            QSKIP("this libpfm4 has no tables for recent x86 processors");
    }
    void cleanupTestCase() { pfm_terminate(); }

    void stallEventsAgree_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<int>("metrics");
        QTest::newRow("Sandy Bridge-EP") << "snb_ep" << 2;
        QTest::newRow("Ivy Bridge-EP") << "ivb_ep" << 2;
        QTest::newRow("Haswell-EP") << "hsw_ep" << 2;
        QTest::newRow("Haswell") << "hsw" << 2;
        QTest::newRow("Broadwell-EP") << "bdw_ep" << 2;
        QTest::newRow("Broadwell") << "bdw" << 2;
        QTest::newRow("Skylake to Comet Lake") << "skl" << 3;
        QTest::newRow("Skylake-SP") << "skx" << 3;
        QTest::newRow("Cascade Lake") << "clx" << 3;
        QTest::newRow("Ice Lake") << "icl" << 3;
        QTest::newRow("Ice Lake-SP") << "icx" << 3;
        QTest::newRow("Sapphire Rapids") << "spr" << 3;
        QTest::newRow("Zen 3") << "amd64_fam19h_zen3" << 1;
        QTest::newRow("Zen 4") << "amd64_fam19h_zen4" << 2;
    }
    void stallEventsAgree() {
        QFETCH(QString, model);
        Scene scene(QTest::currentDataTag());
        scene.request.groups = {MetricGroup::Stalls};
        const Plan plan = scene.plan();
        const Bank* core = bankOf(plan, "cpu");
        QVERIFY(core != nullptr);
        QTEST(int(core->formulas.size()), "metrics");
        for (const EventGroup& group : core->groups) {
            for (const Event& event : group) {
                const auto code = encode(model.toStdString() + "::" + inLibpfmSpelling(event.name));
                QVERIFY2(code == event.config[0],
                         fmt::format("{} is {:#x}, not {:#x}", event.name, event.config[0], code.value_or(0)).c_str());
            }
        }
    }
};
LATSCOPE_TEST(LibpfmTest);

#include "libpfm_test_linux.moc"
