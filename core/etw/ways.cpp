#include "core/etw/ways.h"

namespace latscope::etw {
namespace {

Need cyclesSource() {
    return {{"UnhaltedCoreCyclesFixed", "UnhaltedCoreCycles", "TotalCycles"}};
}

Need instructionsSource() {
    return {{"InstructionsRetiredFixed", "InstructionRetired", "FRRetiredx86Instructions", "TotalIssues"}};
}

/// UnhaltedReferenceCycles will not do: on most models it ticks with a bus or crystal clock of unknown rate.
Need referenceCyclesSource() {
    return {{"UnhaltedReferenceCyclesFixed"}};
}

Way ratioOf(Metric metric, const Need& above, const Need& below, double scale = 1) {
    return {{.metric = metric, .scale = scale}, {{above}}, {{below}}};
}

Way hitRateOf(Metric metric, const Need& accesses, const Need& misses) {
    return {{.metric = metric}, {{accesses}, {misses, true}}, {{accesses}}};
}

void addIntelStock(std::vector<Way>& ways) {
    const Need references{{"LLCReference"}};
    const Need misses{{"LLCMisses", "CacheMisses"}};
    ways.push_back({{.metric = Metric::Frequency, .kind = FormulaKind::Frequency},
                    {{cyclesSource()}},
                    {{referenceCyclesSource()}}});
    ways.push_back({{.metric = Metric::Busy, .kind = FormulaKind::Busy}, {{referenceCyclesSource()}}});
    // On a core with no L3, the last level is L2.
    for (Way way : {ratioOf(Metric::L3Mpki, misses, instructionsSource(), 1000),
                    hitRateOf(Metric::L3HitRate, references, misses)}) {
        way.needsL3 = true;
        ways.push_back(std::move(way));
    }
}

/// DCRefillFromL2 and the like are names from the K8, whose event numbers mean other things on Zen.
void addAmdStock(std::vector<Way>& ways) {
    const Need accesses{{"DcacheAccesses", "DCAccess"}};
    const Need misses{{"DcacheMisses", "DCMiss"}};
    ways.push_back(ratioOf(Metric::L1Mpki, misses, instructionsSource(), 1000));
    ways.push_back(hitRateOf(Metric::L1HitRate, accesses, misses));
}

/// The registry takes an event, a unit mask and a threshold, and cannot tie an event to a counter.
bool canBeRegistered(const CatalogEvent& event) {
    constexpr std::uint32_t firstFour = 0xf;
    return !event.type && (event.counters & firstFour) == firstFour &&
           std::ranges::all_of(event.terms, [](const auto& term) {
               return (term.first == "event" || term.first == "umask" || term.first == "cmask") && term.second <= 0xff;
           });
}

std::optional<Need> needFor(const PmuTable& table, const std::string& key) {
    if (key == "cycles" || key == "instructions" || key == "ref_cycles")
        return key == "cycles"         ? cyclesSource()
               : key == "instructions" ? instructionsSource()
                                       : referenceCyclesSource();
    const CatalogEvent& event = table.events.at(key);
    if (!canBeRegistered(event))
        return std::nullopt;
    return Need{{event.name}, event.check == EventCheck::Counts ? Proof::Something : Proof::None, event.terms};
}

std::optional<Way> wayFor(const PmuTable& table, Metric metric, const Recipe& recipe) {
    Way way{
        {.metric = metric, .kind = recipe.kind, .scale = recipe.scale, .offset = recipe.offset, .clock = recipe.clock}};
    way.performanceCoresOnly = true;
    const auto add = [&](const std::vector<RecipeTerm>& terms, std::vector<Operand>& operands) {
        return std::ranges::all_of(terms, [&](const RecipeTerm& term) {
            const auto need = needFor(table, term.event);
            if (need)
                operands.push_back({*need, term.negative});
            return need.has_value();
        });
    };
    for (const RecipePart& part : recipe.parts)
        if (!add(part.numerator, way.numerator) || !add(part.denominator, way.denominator))
            return std::nullopt;
    return way;
}

void addRegistered(std::vector<Way>& ways, const Machine& machine, const Catalog& catalog) {
    const Generation* generation = catalog.find(machine.model);
    const auto tables = catalog.tablesOf(generation);
    const auto core = std::ranges::find_if(tables, &PmuTable::isCore);
    // A guest cannot tell which kind of core it is running on.
    if (generation == nullptr || core == tables.end() || (machine.virtualized && !(*core)->matches("cpu")))
        return;
    // Counters cannot take turns here, so the recipes that need the fewest, which stand last, go first.
    for (const auto& [metric, recipes] : (*core)->recipes)
        for (auto recipe = recipes.rbegin(); recipe != recipes.rend(); ++recipe)
            if (auto way = wayFor(**core, metric, *recipe))
                ways.push_back(std::move(*way));
}

} // namespace

bool Way::serves(const Cpu& cpu) const {
    return !(needsL3 && cpu.l3Bytes == 0) && !(performanceCoresOnly && cpu.kind == CoreKind::Efficiency);
}

std::vector<const Need*> Way::needs() const {
    std::vector<const Need*> all;
    for (const auto* operands : {&numerator, &denominator})
        for (const Operand& operand : *operands)
            all.push_back(&operand.need);
    return all;
}

std::vector<Way> waysFor(const Machine& machine, const Catalog& catalog) {
    std::vector ways{ratioOf(Metric::Ipc, instructionsSource(), cyclesSource())};
    if (machine.model.vendor == "GenuineIntel") {
        addIntelStock(ways);
        addRegistered(ways, machine, catalog);
    } else if (machine.model.vendor == "AuthenticAMD") {
        addAmdStock(ways);
    }
    return ways;
}

} // namespace latscope::etw
