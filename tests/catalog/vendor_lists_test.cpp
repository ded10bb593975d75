#include "core/base/text.h"
#include "tests/catalog/known_machines.h"
#include "tests/support/programs.h"
#include "tests/support/test.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace latscope;
using namespace latscope::test;

namespace {

struct ListedEvent {
    EventTerms terms;
    QString counters; ///< as Intel writes them; empty where the vendor sets no limit
    bool filtered = false;
};
using EventList = std::map<std::string, ListedEvent>;

/// Events that the extracts leave out, from intel/perfmon 6dadedf3 and Linux 6.12's drivers and AMD lists.
struct Supplement {
    const char* lists; ///< a pattern for "FILE:LIST"
    const char* name;
    const char* terms;
    const char* counters;
};
constexpr const char* counters4 = "0,1,2,3";
constexpr const char* counters8 = "0,1,2,3,4,5,6,7";
constexpr const char* counters10 = "0,1,2,3,4,5,6,7,8,9";
constexpr const char* sunnyCoveLists = "icelake|tigerlake|rocketlake";
constexpr const char* goldenCoveLists = "rapids|(alder|meteor)lake:cpu_core";
constexpr const char* lionCoveLists = "(lunar|arrow|panther)lake:cpu_core";
constexpr std::array<Supplement, 20> supplements{{
    {"sandy", "CYCLE_ACTIVITY.STALLS_L1D_PENDING", "event=0xa3,umask=0x06,cmask=6", "2"},
    {"ivy|well", "CYCLE_ACTIVITY.STALLS_LDM_PENDING", "event=0xa3,umask=0x06,cmask=6", counters4},
    {"skylake|cascade", "CYCLE_ACTIVITY.STALLS_MEM_ANY", "event=0xa3,umask=0x14,cmask=20", counters4},
    {sunnyCoveLists, "CYCLE_ACTIVITY.STALLS_MEM_ANY", "event=0xa3,umask=0x14,cmask=20", counters8},
    {goldenCoveLists, "EXE_ACTIVITY.BOUND_ON_LOADS", "event=0xa6,umask=0x21,cmask=5", counters8},
    {lionCoveLists, "EXE_ACTIVITY.BOUND_ON_LOADS", "event=0xa6,umask=0x21,cmask=5", counters10},
    {"sandy", "DTLB_LOAD_MISSES.WALK_DURATION", "event=0x08,umask=0x04", counters4},
    {"ivy", "DTLB_LOAD_MISSES.WALK_DURATION", "event=0x08,umask=0x84", counters4},
    {"well", "DTLB_LOAD_MISSES.WALK_DURATION", "event=0x08,umask=0x10", counters4},
    {"skylake|cascade", "DTLB_LOAD_MISSES.WALK_ACTIVE", "event=0x08,umask=0x10,cmask=1", counters4},
    {sunnyCoveLists, "DTLB_LOAD_MISSES.WALK_ACTIVE", "event=0x08,umask=0x10,cmask=1", counters4},
    {goldenCoveLists, "DTLB_LOAD_MISSES.WALK_ACTIVE", "event=0x12,umask=0x10,cmask=1", counters4},
    {lionCoveLists, "DTLB_LOAD_MISSES.WALK_ACTIVE", "event=0x12,umask=0x10,cmask=1", counters10},
    {"alderlake:cpu_atom", "LD_HEAD.PGWALK_AT_RET", "event=0x05,umask=0xa0", "0,1,2,3,4,5"},
    {"sierra|(meteor|lunar|arrow)lake:cpu_(atom|low)", "LD_HEAD.PGWALK_AT_RET", "event=0x05,umask=0xa0", counters8},
    {"zen[45]", "ex_no_retire.load_not_complete", "event=0xd6,umask=0xa2", ""},
    {"(well|skylake|icelake|rocketlake):uncore", "data_reads", "event=1", ""},
    {"(well|skylake|icelake|rocketlake):uncore", "data_writes", "event=2", ""},
    {"(tiger|alder)lake:uncore", "data_read", "event=0xff,umask=0x20", ""},
    {"(tiger|alder)lake:uncore", "data_write", "event=0xff,umask=0x30", ""},
}};

QJsonObject readExtract(const KnownProcessor& processor) {
    QFile file(sharedPath(QString::fromStdString("reference/vendor-events/" + processor.vendorList + ".json")));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

ListedEvent readEvent(const QJsonObject& row) {
    const auto number = [&](const char* field) { return row[field].toString().toULongLong(nullptr, 0); };
    ListedEvent event{{{"event", number("EventCode")},
                       {"umask", number("UMaskExt") << 8 | number("UMask")},
                       {"cmask", number("CounterMask")},
                       {"inv", number("Invert")},
                       {"edge", number("EdgeDetect")},
                       {"rdwrmask", number("RdWrMask")},
                       {"enallcores", number("EnAllCores")},
                       {"enallslices", number("EnAllSlices")},
                       {"sliceid", number("SliceId")},
                       {"threadmask", number("ThreadMask")},
                       {"config1", number("FILTER_VALUE") << 32}},
                      row["Counter"].toString(),
                      row.contains("Filter")};
    // The list has a placeholder for an uncore box's fixed counter.
    return event.counters == "FIXED" ? ListedEvent{{{"event", 0xff}}} : event;
}

/// The events that the vendor lists for a table's PMU.
EventList listFor(const KnownProcessor& processor, const QJsonObject& extract, const PmuTable& table) {
    auto list = QString::fromStdString(table.pmus.front());
    if (list.startsWith("uncore"))
        list = "uncore";
    else if (list == "cpu" || list.startsWith("arm"))
        list = processor.generation == "Alder Lake-N" ? "cpu_atom" : "core";

    EventList events;
    for (const auto& row : extract["events"].toArray())
        if (row.toObject()["list"].toString().remove("_experimental") == list)
            events[row.toObject()["EventName"].toString().toStdString()] = readEvent(row.toObject());
    for (const Supplement& extra : supplements)
        if (QRegularExpression(extra.lists).match(QString::fromStdString(processor.vendorList) + ":" + list).hasMatch())
            events[extra.name] = {*parseTerms(extra.terms), extra.counters};
    // The extract has only the first of the eight that Linux lists.
    if (processor.generation == "Zen 5")
        for (std::uint64_t n = 1; n < 8; ++n)
            events[fmt::format("local_socket_upstream_write_data_beats_io_{}", n)] = {
                {{"event", 0x81f + 0x40 * n}, {"umask", 0x7ff}}};
    return events;
}

/// Reads a catalogue name: "A.X+Y" ORs two unit masks, and ":c1" sets a threshold.
Result<ListedEvent> lookUp(const EventList& list, const std::string& name) {
    const auto parts = split(std::string_view(name).substr(0, name.find(':')), "+");
    const auto stem = name.substr(0, name.find('.') + 1);
    std::optional<ListedEvent> combined;
    for (const auto part : parts) {
        const auto found = list.find((combined ? stem : "") + std::string(part));
        if (found == list.end())
            return failure("the vendor does not list {}", part);
        if (!combined)
            combined = found->second;
        if (combined->terms["event"] != found->second.terms.at("event") || combined->counters != found->second.counters)
            return failure("{} does not combine with the others", part);
        if (parts.size() > 1)
            combined->terms["umask"] |= found->second.terms.at("umask");
    }
    if (name.ends_with(":c1"))
        combined->terms["cmask"] = 1;
    return *combined;
}

QString allowedCounters(const CatalogEvent& event, const PmuTable& table) {
    QStringList allowed;
    for (std::uint32_t counter = 0; counter < table.counters; ++counter)
        if ((event.counters >> counter & 1) != 0)
            allowed << QString::number(counter);
    return allowed.isEmpty() && event.fixed ? QString("Fixed counter %1").arg(*event.fixed) : allowed.join(',');
}

/// Empty if the entry is as the vendor lists it. The lists name filters without their values, which are checked as
/// whole encodings elsewhere.
std::string differenceFrom(const ListedEvent& listed, CatalogEvent entry, const PmuTable& table, const Pmu& pmu) {
    const auto wanted = pmu.encode(listed.terms);
    if (wanted && listed.filtered && (*wanted)[1] == 0)
        std::erase_if(entry.terms, [](const auto& t) { return t.first.starts_with("filter_") || t.first == "tid_en"; });
    const auto actual = pmu.encode(entry.terms);
    if (!wanted || !actual)
        return (wanted ? actual : wanted).error().message;
    if (*wanted != *actual)
        return fmt::format("{:#x} {:#x}, not {:#x} {:#x}", (*actual)[0], (*actual)[1], (*wanted)[0], (*wanted)[1]);
    if (const auto counters = allowedCounters(entry, table); !listed.counters.isEmpty() && counters != listed.counters)
        return fmt::format("counters {}, not {}", counters.toStdString(), listed.counters.toStdString());
    return {};
}

} // namespace

class VendorListsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        SKIP_UNLESS(QFile::exists(sharedPath("reference/vendor-events")), "the vendors' event lists are not here");
    }

    void everyEventIsAsListed_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const KnownProcessor& processor : knownProcessors())
            QTest::newRow(processor.generation.c_str()) << index++;
    }
    void everyEventIsAsListed() {
        QFETCH(int, index);
        const KnownProcessor& processor = knownProcessors()[std::size_t(index)];
        const Catalog& catalog = *Catalog::builtIn();
        const auto extract = readExtract(processor);
        const auto pmus = Scene(processor.generation).inventory.pmus;
        std::string problems;
        int checked = 0;
        for (const PmuTable* table : catalog.tablesOf(catalog.find(processor.model))) {
            if (table->id.starts_with("common/")) // the kernel's own events
                continue;
            const auto pmu = std::ranges::find_if(pmus, [&](const Pmu& some) { return table->matches(some.name); });
            QVERIFY2(pmu != pmus.end(), table->id.c_str());
            const auto list = listFor(processor, extract, *table);
            for (const auto& [key, entry] : table->events) {
                const auto listed = lookUp(list, entry.name);
                const auto problem = listed ? differenceFrom(*listed, entry, *table, *pmu) : listed.error().message;
                if (!problem.empty())
                    problems += fmt::format("\n{} {}: {}", table->id, entry.name, problem);
                ++checked;
            }
        }
        QVERIFY2(problems.empty(), problems.c_str());
        QVERIFY(checked >= 8);
    }

    /// Both ways: each model of Intel's map has the generation of its list, and no other model has any.
    void intelModelsFollowIntelsMap() {
        std::map<std::string, std::string> listOf;
        std::map<std::string, QRegularExpression> modelsOf;
        for (const KnownProcessor& processor : knownProcessors()) {
            const auto patterns = readExtract(processor)["cpuids"].toVariant().toStringList().join('|');
            listOf[processor.generation] = processor.vendorList;
            modelsOf[processor.vendorList].setPattern("^(" + patterns + ")(-.)?$");
        }
        for (std::uint32_t model = 0; model < 256; ++model) {
            for (const std::uint32_t stepping : {0, 4, 5, 9, 10, 15}) {
                const auto id = fmt::format("GenuineIntel-6-{:X}-{:X}", model, stepping);
                const auto mapped = std::ranges::find_if(modelsOf, [&](const auto& entry) {
                    return entry.second.match(QString::fromStdString(id)).hasMatch();
                });
                const Generation* found = Catalog::builtIn()->find({"GenuineIntel", "", 6, model, stepping});
                QVERIFY2((found != nullptr ? listOf.at(found->name) : "") ==
                             (mapped != modelsOf.end() ? mapped->first : ""),
                         id.c_str());
            }
        }
    }

    /// The support table calls these rows emulated.
    void labProfilesHaveTheirModel() {
        for (const KnownProcessor& processor : knownProcessors()) {
            if (processor.labProfile.empty())
                continue;
            const auto name = QString::fromStdString("lab/profiles/" + processor.labProfile + ".toml");
            QFile profile(QFile::exists(sharedPath(name)) ? sharedPath(name) : sourcePath("tests/" + name));
            QVERIFY2(profile.open(QIODevice::ReadOnly), qPrintable(name));
            const QRegularExpression model(QString("\\bmodel = %1\\b").arg(processor.model.model));
            QVERIFY2(QString(profile.readAll()).contains(model), qPrintable(name));
        }
    }
};
LATSCOPE_TEST(VendorListsTest);

#include "vendor_lists_test.moc"
