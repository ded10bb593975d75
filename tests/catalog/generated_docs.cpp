#include "tests/catalog/generated_docs.h"

#include "tests/catalog/known_machines.h"

#include <fmt/format.h>

namespace latscope::test {
namespace {

constexpr std::string_view generatedNote =
    "<!-- Generated from resources/catalog and core/plan/metric.cpp: run test-catalog with LATSCOPE_UPDATE_DOCS=1. -->";

/// Without the fallback for a hybrid processor whose kernel cannot tell its cores apart.
std::vector<const PmuTable*> ownTables(const Catalog& catalog, const Generation& generation) {
    auto tables = catalog.tablesOf(&generation);
    std::erase_if(tables, [](const PmuTable* table) { return table->id == "common/generic-hybrid"; });
    return tables;
}

/// "P" or "E" where only one kind of a hybrid processor's cores is among the tables.
std::string kindOfCore(const std::vector<const PmuTable*>& tables) {
    const auto on = [&](std::string_view pmu) {
        return std::ranges::any_of(tables, [&](const PmuTable* table) { return table->pmus.front() == pmu; });
    };
    return on("cpu_core") == on("cpu_atom") || on("msr") ? "" : on("cpu_core") ? "P" : "E";
}

/// Statements in the order first made, each with the processors that it holds for.
class Statements {
public:
    explicit Statements(const Catalog& catalog) : catalog_(catalog) {}

    void add(const std::string& text, const Generation& generation, const PmuTable& table) {
        if (!holders_.contains(text))
            order_.push_back(text);
        holders_[text][&generation].push_back(&table);
    }

    [[nodiscard]] std::string table(std::string_view heading) const {
        std::string text = order_.empty() ? "" : fmt::format("\n| Processors | {} |\n|---|---|\n", heading);
        for (const auto& statement : order_)
            text += fmt::format("| {} | {} |\n", namesOf(holders_.at(statement)), statement);
        return text;
    }

private:
    using Holders = std::map<const Generation*, std::vector<const PmuTable*>>;

    [[nodiscard]] std::string namesOf(const Holders& holders) const {
        static const std::map<std::string, std::string> wholeVendor{
            {"GenuineIntel", "all Intel"}, {"AuthenticAMD", "all Zen"}, {"0x41", "all Neoverse"}};
        std::vector<std::string> names;
        for (const auto& holder : holders) {
            const Generation& generation = *holder.first;
            const bool all = std::ranges::all_of(catalog_.generations(), [&](const Generation& other) {
                return other.vendor != generation.vendor ||
                       (holders.contains(&other) && kindOfCore(holders.at(&other)).empty());
            });
            const auto kind = kindOfCore(holder.second);
            names.push_back(all ? wholeVendor.at(generation.vendor)
                                : generation.name + (kind.empty() ? "" : " (" + kind + ")"));
        }
        names.erase(std::unique(names.begin(), names.end()), names.end());
        return fmt::format("{}", fmt::join(names, ", "));
    }

    const Catalog& catalog_;
    std::vector<std::string> order_;
    std::map<std::string, Holders> holders_;
};

std::string sumOf(const Recipe& recipe, std::vector<RecipeTerm> RecipePart::*side, const PmuTable& table) {
    std::vector<std::string> terms;
    for (const RecipePart& part : recipe.parts)
        for (const RecipeTerm& term : part.*side)
            terms.push_back(fmt::format("{}`{}`",
                                        terms.empty()   ? ""
                                        : term.negative ? " − "
                                                        : " + ",
                                        table.events.at(term.event).name));
    if (terms.size() > 4)
        return fmt::format("({} + …{}: {} events)", terms.front(), terms.back(), terms.size());
    return terms.size() == 1 ? terms.front() : fmt::format("({})", fmt::join(terms, ""));
}

std::string formulaOf(const Recipe& recipe, const PmuTable& table) {
    const auto above = sumOf(recipe, &RecipePart::numerator, table);
    const auto scale = recipe.scale == 1  ? ""
                       : recipe.scale < 1 ? fmt::format("{:g} bytes × ", recipe.scale * 1e9)
                                          : fmt::format("{:g} × ", recipe.scale);
    auto ratio = fmt::format("{}{} / {}", scale, above, sumOf(recipe, &RecipePart::denominator, table));
    switch (recipe.kind) {
    case FormulaKind::Ratio: return ratio;
    case FormulaKind::Rate: return scale + above + " / time";
    case FormulaKind::Frequency: return ratio + " × TSC GHz";
    case FormulaKind::Busy: return above + " / TSC ticks";
    case FormulaKind::MeanClock:
    case FormulaKind::PeakClock: return above + " / time";
    case FormulaKind::Latency: break;
    }
    const auto clocks = names("", " / core GHz", " / GHz of the L3's fastest core", " / uncore GHz", " / DRAM GHz");
    return (recipe.offset == 0 ? ratio : fmt::format("({} + {:g})", ratio, recipe.offset)) +
           std::string(clocks.at(raw(recipe.clock)));
}

std::string sectionOn(Metric metric, const Catalog& catalog) {
    Statements formulas(catalog);
    for (const Generation& generation : catalog.generations()) {
        for (const PmuTable* table : ownTables(catalog, generation)) {
            if (!table->recipes.contains(metric))
                continue;
            const Recipe& recipe = table->recipes.at(metric).front();
            formulas.add(formulaOf(recipe, *table) + (recipe.note.empty() ? "" : ". " + recipe.note), generation,
                         *table);
        }
    }
    const MetricInfo& info = infoOf(metric);
    const auto unit = info.unit == Unit::Share ? "0 to 1" : symbolOf(info.unit);
    return fmt::format(
        "\n### {}\n\n`{}`{}{}, per {}. {}{}\n{}", info.title, info.key, unit.empty() ? "" : ", ", unit,
        info.scope == Scope::Cpu ? "CPU" : "socket", info.explanation,
        metric == Metric::DdrTotalBandwidth ? " Where reads and writes are counted apart, it is their sum." : "",
        formulas.table("Formula"));
}

struct SupportColumn {
    std::string_view heading;
    std::vector<std::pair<Metric, std::string_view>> metrics; ///< with what a cell says for each
};

const std::vector<SupportColumn>& supportColumns() {
    using enum Metric;
    static const std::vector<SupportColumn> columns{
        {"Per-CPU latency", {{L1MissLatency, "L1"}, {L1MissStall, "stall"}, {L3MissLoadLatency, "L3"}}},
        {"Hit rates", {{L1HitRate, "L1"}, {L2HitRate, "L2"}, {L3HitRate, "L3"}}},
        {"LLC miss latency", {{LlcMissLatency, "all"}, {LlcMissRemoteLatency, "by node"}, {LlcMissCxlLatency, "CXL"}}},
        {"Queue time", {{DdrReadLatency, "DDR"}, {PmmReadLatency, "PMM"}}},
        {"Bandwidth", {{DdrReadBandwidth, "DDR"}, {DdrTotalBandwidth, "DDR total"}, {PmmReadBandwidth, "PMM"}}},
        {"I/O", {{PcieReadBandwidth, "PCIe"}, {MmioReads, "MMIO"}}},
        {"Stalls", {{MemoryStallShare, "memory"}, {TlbWalkShare, "TLB"}, {MissesInFlight, "in flight"}}}};
    return columns;
}

std::string supportRow(const Catalog& catalog, const Generation& generation) {
    std::vector<std::string> models;
    for (const auto& [first, last] : generation.models)
        models.push_back(first == last ? fmt::format("{:02X}", first) : fmt::format("{:02X}–{:02X}", first, last));
    const auto [firstStepping, lastStepping] = generation.steppings;
    std::string row =
        fmt::format("| {} | {}{}{} |", generation.name,
                    generation.family > 6 ? fmt::format("{:X}: ", generation.family) : "", fmt::join(models, " "),
                    lastStepping == ~0U ? "" : fmt::format(", stepping {}–{}", firstStepping, lastStepping));

    for (const SupportColumn& column : supportColumns()) {
        std::vector<std::string> words;
        for (const auto& entry : column.metrics) {
            auto givers = ownTables(catalog, generation);
            std::erase_if(givers, [&](const PmuTable* table) { return !table->recipes.contains(entry.first); });
            if (const auto kind = kindOfCore(givers); !givers.empty())
                words.push_back(std::string(entry.second) + (kind.empty() ? "" : " (" + kind + ")"));
        }
        row += fmt::format(" {} |", words.empty() ? "–" : fmt::format("{}", fmt::join(words, ", ")));
    }
    const auto known = std::ranges::find(knownProcessors(), generation.name, &KnownProcessor::generation);
    return row + (known != knownProcessors().end() && !known->labProfile.empty() ? " emulated |\n" : " lists |\n");
}

} // namespace

std::string metricsPage(const Catalog& catalog) {
    std::string page = fmt::format(R"(# Metrics

{}

`--metrics` chooses groups; the keys below name the values in JSON and CSV. [Supported processors](support.md) says
which processor gives what.

- A value is a mean over its interval. Merging intervals, CPUs or channels is a ratio of sums, so a per-CPU metric also
  has a socket value in which busier CPUs weigh more. Per-CPU metrics are also what a measured process gets.
- A key is absent where the machine cannot measure it, and null, with a reason, where one interval has no value. Below
  1% busy or 100 events in its divisor, a per-CPU ratio is null: `low_traffic`.
- A counted latency is a queue's summed occupancy over its arrivals (Little's law), divided by that queue's own clock.
  The DRAM clock is the highest rate seen on the socket, since it stops during sleep.
- Formulas use the vendors' event names, summed over a socket's slices or channels. (P) and (E) are a hybrid
  processor's two kinds of core. Where a processor has two rows, the second serves if the kernel lacks the first's PMU.
  With few free counters, an equivalent formula with a combined unit mask may stand in.
)",
                                   generatedNote);
    for (const MetricGroup group : allOf<MetricGroup>()) {
        page += group == MetricGroup::Probe ? "\n## The probe\n" : fmt::format("\n## The `{}` group\n", nameOf(group));
        for (const Metric metric : allOf<Metric>())
            if (infoOf(metric).group == group && metric != Metric::DramClock)
                page += sectionOn(metric, catalog);
    }
    return page;
}

std::string supportPage(const Catalog& catalog) {
    std::string page = fmt::format(R"(# Supported processors

{}

**Nothing here was run on real counters.** The last column says how each row was checked:

- **lists**: every event's encoding and allowed counters match the vendor's event list, and the planner was run against
  the PMU formats of that processor's Linux driver. The `stalls` events also match libpfm4 where it knows the processor.
- **emulated**: that, and the unmodified programs gave known rates within 2% under a real kernel with emulated PMUs.
  Emulation follows the same lists, so it cannot show that a chip counts what its list says.

`latscope-cli doctor` says what your machine allows, and `doctor --verify` checks its counters against timed loads. Any
other processor gets IPC, frequency and (on Intel) the L3 hit rate from generic events, and the probe; no encoding is
guessed. Virtual machines have the per-CPU columns at most.

Models are hexadecimal: Intel's in family 6, AMD's after their family, and Arm's part numbers. (P) and (E) mark what only
one kind of core gives. L1 and L3 are those caches' miss latencies, "stall" is an efficiency core's stall per L1 miss,
and "by node" is the local and remote split. [Metrics](metrics.md) has the meanings and formulas.

| Processor | Models |)",
                                   generatedNote);
    std::string rule = "|---|---|---|";
    for (const SupportColumn& column : supportColumns()) {
        page += fmt::format(" {} |", column.heading);
        rule += "---|";
    }
    page += " Checked |\n" + rule + "\n";

    Statements caveats(catalog);
    Statements withheld(catalog);
    for (const Generation& generation : catalog.generations()) {
        page += supportRow(catalog, generation);
        for (const PmuTable* table : ownTables(catalog, generation)) {
            if (!table->caveat.empty())
                caveats.add(table->caveat, generation, *table);
            std::map<std::string, std::vector<std::string_view>> keysByReason;
            for (const auto& [metric, why] : table->absent)
                keysByReason[why.detail].push_back(nameOf(metric));
            for (const auto& [reason, keys] : keysByReason)
                withheld.add(fmt::format("`{}`: {}", fmt::join(keys, "`, `"), reason), generation, *table);
        }
    }
    return page + "\n## Caveats\n" + caveats.table("Caveat") + "\n## Why some metrics are missing\n" +
           withheld.table("Metric and reason");
}

} // namespace latscope::test
