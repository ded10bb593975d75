#include "core/catalog/provider.h"

#include "core/base/text.h"

namespace latscope {
namespace {

/// Splits "uncore_imc_3" into its family and box number. A lone unit has no number.
std::pair<std::string, std::uint32_t> splitBoxName(const std::string& name) {
    const auto underscore = name.rfind('_');
    const auto box = underscore == std::string::npos ? std::nullopt : parseUnsigned(name.substr(underscore + 1));
    return {box ? name.substr(0, underscore) : name, std::uint32_t(box.value_or(0))};
}

} // namespace

Provider::Provider(const PmuTable& table, std::vector<const Pmu*> boxes, Scope scope, const Machine& machine,
                   bool nmiWatchdog, const Limits& limits)
    : table_(&table), boxes_(std::move(boxes)), scope_(scope), virtualized_(machine.virtualized),
      name_(table.scope == Scope::Cpu ? boxes_.front()->name : splitBoxName(boxes_.front()->name).first) {
    for (const Cpu& cpu : machine.cpus)
        if (std::ranges::any_of(boxes_, [&](const Pmu* box) { return !box->cpus || box->cpus->contains(cpu.id); }))
            cpus_.insert(cpu.id);
    if (const auto known = limits.find({name_, scope}); known != limits.end())
        limits_ = known->second;

    const auto cycles = table.events.find("cycles");
    budget_ = {.counters = table.counters,
               .usable = table.smtCounters != 0 && machine.hasSmt() ? table.smtCounters : table.counters,
               .watchdog = nmiWatchdog && cycles != table.events.end() ? &cycles->second : nullptr,
               .tooLarge = limits_.tooLarge};
}

std::variant<Candidate, Refusal> Provider::encode(const CatalogEvent& entry) const {
    const Pmu& pmu = *boxes_.front();
    if (!entry.alias.empty() && !pmu.aliases.contains(entry.alias))
        return Refusal{virtualized_ ? Cause::PartialVpmu : Cause::CpuLacksEvent,
                       fmt::format("the kernel's {} driver does not list {}", pmu.name, entry.alias)};
    auto config = pmu.encode(entry.terms);
    if (!config)
        return Refusal{Cause::KernelTooOld, config.error().message};
    // A driver that does not know the model lets an event onto counters where it counts nothing.
    if (lacksModelSupport(pmu) && entry.counters != ~0U && entry.counters != 0)
        return Refusal{Cause::KernelTooOld, fmt::format("the kernel drives this processor as {}", pmu.driver)};
    if (const auto refused = limits_.refusedEvents.find(entry.name); refused != limits_.refusedEvents.end())
        return refused->second;
    if (limits_.userOnly && entry.check == EventCheck::InKernel)
        return Refusal{Cause::Permission, "it happens in kernel mode, and only user mode may be counted"};
    // Where a machine has several core PMUs, a generic event names its own in the upper half of config.
    if (entry.type && pmu.cpus)
        (*config)[0] |= std::uint64_t{pmu.type} << 32;
    return Candidate{&entry, {entry.name, *config, entry.type, entry.channel}};
}

Bundle Provider::bundleOf(const RecipePart& part) const {
    Bundle bundle;
    for (const auto* side : {&part.numerator, &part.denominator})
        for (const RecipeTerm& term : *side)
            bundle = joined(std::move(bundle), {std::get<Candidate>(encode(table_->events.at(term.event)))});
    return bundle;
}

std::optional<Refusal> Provider::refusalOf(const Recipe& recipe) const {
    for (const RecipePart& part : recipe.parts) {
        for (const auto* side : {&part.numerator, &part.denominator})
            for (const RecipeTerm& term : *side)
                if (const auto encoded = encode(table_->events.at(term.event));
                    std::holds_alternative<Refusal>(encoded))
                    return std::get<Refusal>(encoded);
        if (const auto bundle = bundleOf(part); !budget_.fits(bundle))
            return Refusal{tooFewCounters(),
                           fmt::format("its {} events do not fit the free counters of {}", bundle.size(), name_)};
    }
    return limits_.refused;
}

bool Provider::alreadyCounts(const Recipe& recipe) const {
    Bundle counted;
    for (const Bundle& bundle : bundles())
        counted = joined(std::move(counted), bundle);
    return std::ranges::all_of(recipe.parts, [&](const RecipePart& part) {
        return budget_.shapeOf(joined(counted, bundleOf(part))).generalCounters ==
               budget_.shapeOf(counted).generalCounters;
    });
}

std::variant<const Recipe*, Refusal> Provider::recipeFor(Metric metric) const {
    const Recipe* best = nullptr;
    std::optional<Refusal> why;
    for (const Recipe& recipe : table_->recipes.at(metric)) {
        if (auto refusal = refusalOf(recipe)) {
            // Later recipes exist for when counters are few, so what stops them says more than that.
            if (!why || why->cause == tooFewCounters() || refusal->cause == Cause::Permission)
                why = std::move(refusal);
        } else if (best == nullptr || (alreadyCounts(recipe) && !alreadyCounts(*best))) {
            best = &recipe;
        }
    }
    if (best != nullptr)
        return best;
    return why.value();
}

std::vector<Bundle> Provider::bundles() const {
    std::vector<Bundle> bundles;
    for (const auto& [metric, recipe] : chosen_)
        for (const RecipePart& part : recipe->parts)
            bundles.push_back(bundleOf(part));
    return bundles;
}

bool Provider::keepsUpWith(Duration interval) const {
    const auto count = std::int64_t(groups().size());
    return count <= 1 || 2 * count * boxes_.front()->rotation <= interval;
}

Formula Provider::formulaOf(Metric metric, const Recipe& recipe, const std::vector<Bundle>& groups) const {
    Formula formula{
        .metric = metric, .kind = recipe.kind, .scale = recipe.scale, .offset = recipe.offset, .clock = recipe.clock};
    for (const RecipePart& part : recipe.parts) {
        const auto bundle = bundleOf(part);
        const auto group = std::ranges::find_if(groups, [&](const Bundle& some) { return holds(some, bundle); });
        const auto place = [&](const RecipeTerm& term) {
            const auto event = std::ranges::find(*group, &table_->events.at(term.event), &Candidate::entry);
            return Term{std::uint32_t(group - groups.begin()), std::uint32_t(event - group->begin()), term.negative};
        };
        std::ranges::transform(part.numerator, std::back_inserter(formula.numerator), place);
        std::ranges::transform(part.denominator, std::back_inserter(formula.denominator), place);
    }
    return formula;
}

std::vector<Site> Provider::sitesOn(const CpuSet& cpus) const {
    std::vector<Site> sites;
    for (const Pmu* box : boxes_) {
        const auto number = table_->scope == Scope::Cpu ? 0 : splitBoxName(box->name).second;
        for (const CpuId cpu : box->cpus ? *box->cpus : cpus_)
            if (cpus.contains(cpu))
                sites.push_back({box->type, cpu, number});
    }
    std::ranges::sort(sites, {}, [](const Site& site) { return std::pair(site.cpu, site.box); });
    // A process's counters follow it from CPU to CPU.
    if (scope_ == Scope::Process && !sites.empty())
        sites.resize(1);
    return sites;
}

std::pair<Bank, BankDraft> Provider::build(const CpuSet& cpus) const {
    BankDraft draft{table_, budget_, boxes_.front()->rotation, groups()};
    Bank bank{.pmu = name_, .scope = scope_, .userOnly = limits_.userOnly, .sites = sitesOn(cpus)};
    for (const Bundle& group : draft.groups)
        std::ranges::transform(group, std::back_inserter(bank.groups.emplace_back()), &Candidate::event);
    for (const auto& [metric, recipe] : chosen_)
        bank.formulas.push_back(formulaOf(metric, *recipe, draft.groups));
    return {std::move(bank), std::move(draft)};
}

} // namespace latscope
