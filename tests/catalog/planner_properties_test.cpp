#include "core/metrics/evaluator.h"
#include "tests/catalog/known_machines.h"
#include "tests/support/test.h"

#include <bit>
#include <random>

using namespace latscope;
using namespace latscope::test;

namespace {

Scene randomScene(std::mt19937& random) {
    const auto below = [&](std::size_t limit) { return std::uint32_t(random() % limit); };
    Scene scene(knownProcessors()[below(knownProcessors().size())].generation,
                {1 + below(3), 1 + below(4), 1 + below(2), 1 + below(5)});
    scene.inventory.nmiWatchdog = below(2) == 0;
    scene.machine.virtualized = below(4) == 0;
    if (below(4) == 0)
        scene.inventory.pmus.erase(scene.inventory.pmus.begin() + below(scene.inventory.pmus.size()));
    if (below(4) == 0)
        scene.request.process = ProcessId(1);
    for (const Bank& bank : scene.plan().banks) {
        BankLimits& limits = scene.limits[{bank.pmu, bank.scope}];
        const EventGroup& group = bank.groups[below(bank.groups.size())];
        if (below(3) == 0)
            limits.refusedEvents[group[below(group.size())].name] = {Cause::EventRefused};
        if (const std::size_t counters = 2 + below(4); below(3) == 0)
            limits.tooLarge.push_back({counters + below(2), counters});
    }
    for (const auto group : allOf<MetricGroup>())
        if (group != MetricGroup::Probe)
            below(4) == 0 ? scene.request.groups.erase(group) : scene.request.groups.insert(group);
    scene.request.interval = std::array<Duration, 4>{1ms, 20ms, 100ms, 1s}[below(4)];
    scene.request.perChannel = below(2) == 0;
    return scene;
}

/// Hall's theorem: events can be seated unless some set of counters is all that more events than that may use.
bool canAllBeSeated(const std::vector<std::uint32_t>& masks) {
    const std::set<std::uint32_t> distinct(masks.begin(), masks.end());
    std::set<std::uint32_t> unions{0};
    for (const auto mask : distinct)
        for (const auto earlier : std::set(unions))
            unions.insert(earlier | mask);
    return std::ranges::all_of(unions, [&](std::uint32_t counters) {
        return std::ranges::count_if(masks, [&](auto mask) { return (mask & ~counters) == 0; }) <=
               std::popcount(counters);
    });
}

/// Empty if the hardware could schedule the group.
std::string whyGroupCannotRun(const Scene& scene, const PmuTable& table, const Bundle& group,
                              const BankLimits& limits) {
    std::vector<const CatalogEvent*> entries;
    std::set<std::uint64_t> filters;
    if (scene.inventory.nmiWatchdog && table.isCore())
        entries.push_back(&table.events.at("cycles"));
    for (const Candidate& candidate : group) {
        entries.push_back(candidate.entry);
        if (candidate.event.config[1] != 0)
            filters.insert(candidate.event.config[1]);
        if (limits.refusedEvents.contains(candidate.event.name))
            return "it has a refused event";
    }
    std::vector<std::uint32_t> masks;
    std::set<std::uint32_t> fixed;
    for (const CatalogEvent* entry : entries)
        if (!entry->fixed || !fixed.insert(*entry->fixed).second)
            masks.push_back(entry->counters & ((1U << table.counters) - 1));

    for (const GroupShape& failed : limits.tooLarge)
        if (group.size() >= failed.events && masks.size() >= failed.generalCounters)
            return "a trial found it too large";
    if (table.smtCounters != 0 && scene.machine.hasSmt() && masks.size() > table.smtCounters)
        return "it breaks the SMT erratum's limit";
    if (filters.size() > 1)
        return "it needs two filters";
    return table.counters == 0 || canAllBeSeated(masks) ? "" : "its events do not fit the counters";
}

std::set<std::uint32_t> groupsOf(const std::vector<Term>& terms) {
    std::set<std::uint32_t> groups;
    for (const Term& term : terms)
        groups.insert(term.group);
    return groups;
}

std::string whatIsWrong(Scene scene) {
    const Draft draft = scene.draft();
    const Plan& plan = draft.plan;
    for (std::size_t i = 0; i < plan.banks.size(); ++i) {
        const Bank& bank = plan.banks[i];
        for (const Bundle& group : draft.banks[i].groups)
            if (auto why = whyGroupCannotRun(scene, *draft.banks[i].table, group, scene.limits[{bank.pmu, bank.scope}]);
                !why.empty())
                return fmt::format("a group of {}: {}", bank.pmu, why);
        for (const Formula& formula : bank.formulas) {
            const auto clock = metricOf(formula.clock);
            const auto givesClock = [&](const Bank& b) {
                return std::ranges::count(b.formulas, clock.value(), &Formula::metric) != 0;
            };
            if (!formula.denominator.empty() && groupsOf(formula.numerator) != groupsOf(formula.denominator))
                return fmt::format("{} is split across groups", nameOf(formula.metric));
            if (clock && std::ranges::none_of(plan.banks, givesClock))
                return fmt::format("{} has no clock", nameOf(formula.metric));
            if (formula.shown && !scene.request.groups.contains(infoOf(formula.metric).group))
                return fmt::format("{} was not asked for", nameOf(formula.metric));
        }
    }
    for (const Metric metric : allOf<Metric>())
        if (metric != Metric::DramClock && metric != Metric::ProbeLatency &&
            plan.measures(metric) == (plan.whyAbsent(metric) != nullptr))
            return fmt::format("{} must be either measured or explained", nameOf(metric));
    const auto copy = planFromJson(planToJson(plan));
    if (!copy)
        return copy.error().message;
    return Evaluator(*copy).series().empty() == plan.banks.empty() ? "" : "it counts events but gives no series";
}

/// The metrics whose formulas use the event, directly or through their clock.
std::set<Metric> metricsUsing(const Plan& plan, const std::string& event) {
    std::set<Metric> users;
    for (const Bank& bank : plan.banks)
        for (const Formula& formula : bank.formulas)
            for (const auto* side : {&formula.numerator, &formula.denominator})
                for (const Term& term : *side)
                    if (bank.groups[term.group][term.event].name == event)
                        users.insert(formula.metric);
    for (const Bank& bank : plan.banks)
        for (const Formula& formula : bank.formulas)
            if (const auto clock = metricOf(formula.clock); clock && users.contains(*clock))
                users.insert(formula.metric);
    return users;
}

} // namespace

class PlannerPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void randomMachinesGetSoundPlans() {
        for (std::uint32_t seed = 1; seed <= 400; ++seed) {
            std::mt19937 random(seed);
            const auto problem = whatIsWrong(randomScene(random));
            QVERIFY2(problem.empty(), fmt::format("seed {}: {}", seed, problem).c_str());
        }
    }

    void aRefusedEventCostsOnlyItsOwnMetrics_data() {
        QTest::addColumn<QString>("generation");
        for (const char* generation :
             {"Haswell-EP", "Sapphire Rapids", "Skylake to Comet Lake", "Zen 3", "Neoverse V2"})
            QTest::newRow(generation) << generation;
    }
    void aRefusedEventCostsOnlyItsOwnMetrics() {
        QFETCH(QString, generation);
        Scene scene(generation.toStdString());
        const Plan full = scene.plan();
        std::size_t losses = 0;
        for (const Bank& bank : full.banks) {
            for (const EventGroup& group : bank.groups) {
                for (const Event& event : group) {
                    scene.limits = {};
                    scene.limits[{bank.pmu, bank.scope}].refusedEvents[event.name] = {Cause::EventRefused};
                    const auto users = metricsUsing(full, event.name);
                    for (const Absence& absence : scene.plan().absences) {
                        const bool lost = full.measures(absence.metric);
                        losses += lost ? 1 : 0;
                        QVERIFY2(!lost || (users.contains(absence.metric) && absence.why.cause == Cause::EventRefused),
                                 fmt::format("without {}, {} is {}", event.name, nameOf(absence.metric),
                                             nameOf(absence.why.cause))
                                     .c_str());
                    }
                }
            }
        }
        QVERIFY(losses > 0);
    }
};
LATSCOPE_TEST(PlannerPropertiesTest);

#include "planner_properties_test.moc"
