#include "core/etw/trace_plan.h"

#include <fmt/format.h>

namespace latscope::etw {
namespace {

/// Every processor has this many, and many of Intel's events can use no others.
constexpr std::size_t generalCounters = 4;

bool takesGeneralCounter(const ChosenSource& chosen) {
    return !chosen.source.name.ends_with("Fixed");
}

/// Those that matter most get their counters first. A latency needs the clock.
std::vector<Metric> byImportance() {
    using enum Metric;
    std::vector order{Frequency, L1MissLatency, Ipc, Busy, L3Mpki, L3HitRate, L1Mpki, L1HitRate};
    for (const Metric metric : allOf<Metric>())
        if (std::ranges::count(order, metric) == 0 && metric != ProbeLatency && metric != DramClock)
            order.push_back(metric);
    return order;
}

const ProfileSource* firstListed(const Need& need, const SourceList& list) {
    for (const auto& name : need.names)
        if (const ProfileSource* source = list.find(name))
            return source;
    return nullptr;
}

class TracePlanner {
public:
    TracePlanner(const Machine& machine, const SourceList& list, const Catalog& catalog, const Request& request,
                 const TraceLimits& limits)
        : list_(list), limits_(limits),
          ways_(waysFor(machine, catalog)), draft_{.plan = {.machine = machine, .request = request}} {
        if (const Generation* generation = catalog.find(machine.model))
            draft_.plan.generation = generation->name;
    }

    TraceDraft draft() && {
        for (const Metric metric : byImportance())
            if (auto refusal = place(metric))
                draft_.plan.absences.push_back({metric, std::move(*refusal)});
        std::ranges::sort(draft_.plan.absences, {}, &Absence::metric);
        addBanks();
        return std::move(draft_);
    }

private:
    [[nodiscard]] const Plan& plan() const { return draft_.plan; }

    std::optional<Refusal> place(Metric metric) {
        if (infoOf(metric).scope != Scope::Cpu || infoOf(metric).group == MetricGroup::Os)
            return Refusal{Cause::NotOnWindows};
        if (!list_.hasCounters())
            return whyNoCounters();
        std::optional<Refusal> best;
        for (const Way& way : ways_) {
            if (way.formula.metric != metric)
                continue;
            auto refusal = whyUnusable(way);
            if (!refusal && !(refusal = whyNotNow(metric)) && !(refusal = take(way)))
                return std::nullopt;
            // That a way is merely not registered says less than what became of one that is there.
            if (!best || (best->cause == Cause::SourceNotRegistered && refusal->cause != Cause::SourceNotRegistered) ||
                (best->cause == Cause::CpuLacksEvent && refusal->cause != Cause::CpuLacksEvent))
                best = refusal;
        }
        return best ? *best : whyNoWay(metric);
    }

    [[nodiscard]] Refusal whyNoCounters() const {
        if (list_.listing == Listing::Denied)
            return {Cause::Permission, "only an administrator may list the profile sources"};
        if (list_.listing == Listing::Unavailable)
            return {Cause::NoProfileSources, "this system cannot list profile sources"};
        return {plan().machine.virtualized ? Cause::NoVpmu : Cause::NoProfileSources,
                "Windows lists no profile source but Timer"};
    }

    [[nodiscard]] Refusal whyNoWay(Metric metric) const {
        if (metric != Metric::L3HitRate && metric != Metric::L3Mpki)
            return {Cause::NotOnWindows,
                    isCountedCpuLatency(metric) ? "no stock profile source counts how long misses wait" : ""};
        if (list_.find("CacheMisses") != nullptr)
            return {Cause::UnverifiedRecipe, "Windows does not say which cache CacheMisses counts on this CPU"};
        return {Cause::CpuLacksEvent,
                list_.find("DcacheMisses") != nullptr
                    ? "CacheMisses is not offered on this CPU; the nearest is DcacheMisses, which is L1"
                    : "CacheMisses is not offered on this CPU"};
    }

    [[nodiscard]] std::optional<Refusal> whyUnusable(const Way& way) const {
        if (std::ranges::none_of(plan().machine.cpus, [&](const Cpu& cpu) { return counts(way, cpu); }))
            return Refusal{Cause::CpuLacksEvent, way.needsL3 ? "these CPUs have no L3" : "these are efficiency cores"};
        for (const Need* need : way.needs()) {
            const ProfileSource* source = firstListed(*need, list_);
            if (source == nullptr)
                return Refusal{need->encoding ? Cause::SourceNotRegistered : Cause::CpuLacksEvent,
                               fmt::format("Windows lists no {}", fmt::join(need->names, " or "))};
            if (const auto distrust = limits_.distrusted.find(source->id); distrust != limits_.distrusted.end())
                return distrust->second;
        }
        const Refusal* noClock = way.formula.clock != Clock::None ? plan().whyAbsent(Metric::Frequency) : nullptr;
        return noClock != nullptr ? std::optional(*noClock) : std::nullopt;
    }

    [[nodiscard]] std::optional<Refusal> whyNotNow(Metric metric) const {
        if (!plan().request.groups.contains(infoOf(metric).group))
            return Refusal{Cause::NotRequested};
        if (plan().request.interval < shortestTraceInterval)
            return Refusal{Cause::IntervalTooShort, "Windows' counters need " + formatDuration(shortestTraceInterval)};
        return limits_.refused;
    }

    std::optional<Refusal> take(const Way& way) {
        auto sources = draft_.sources;
        const auto termsOf = [&](const std::vector<Operand>& operands) {
            std::vector<Term> terms;
            for (const Operand& operand : operands) {
                const ProfileSource& source = *firstListed(operand.need, list_);
                const auto index =
                    std::size_t(std::ranges::find(sources, source, &ChosenSource::source) - sources.begin());
                if (index == sources.size())
                    sources.push_back({source, operand.need.proof});
                terms.push_back({0, std::uint32_t(index), operand.negative});
            }
            return terms;
        };
        Formula formula = way.formula;
        formula.numerator = termsOf(way.numerator);
        formula.denominator = termsOf(way.denominator);
        if (sources.size() > limits_.mostSources ||
            std::size_t(std::ranges::count_if(sources, takesGeneralCounter)) > generalCounters)
            return Refusal{Cause::PmuBusy, "Windows cannot make counters take turns, and other metrics have them all"};
        draft_.sources = std::move(sources);
        taken_.emplace_back(&way, std::move(formula));
        return std::nullopt;
    }

    [[nodiscard]] bool counts(const Way& way, const Cpu& cpu) const {
        return plan().selects(cpu.id) && way.serves(cpu);
    }

    /// CPUs that have the same formulas share a bank.
    void addBanks() {
        EventGroup events;
        for (const ChosenSource& chosen : draft_.sources)
            events.push_back({chosen.source.name, {raw(chosen.source.id)}});
        auto& banks = draft_.plan.banks;
        for (const Cpu& cpu : plan().machine.cpus) {
            std::vector<Formula> formulas;
            for (const auto& [way, formula] : taken_)
                if (counts(*way, cpu))
                    formulas.push_back(formula);
            if (formulas.empty())
                continue;
            const auto same = std::ranges::find(banks, formulas, &Bank::formulas);
            Bank& bank = same != banks.end()
                             ? *same
                             : banks.emplace_back(Bank{.pmu = "ETW", .groups = {events}, .formulas = formulas});
            bank.sites.push_back({.cpu = cpu.id});
        }
    }

    const SourceList& list_;
    const TraceLimits& limits_;
    std::vector<Way> ways_;
    std::vector<std::pair<const Way*, Formula>> taken_;
    TraceDraft draft_;
};

} // namespace

TraceDraft planTrace(const Machine& machine, const SourceList& list, const Catalog& catalog, const Request& request,
                     const TraceLimits& limits) {
    return TracePlanner(machine, list, catalog, request, limits).draft();
}

std::vector<Need> eventsToRegister(Metric metric, const Machine& machine, const SourceList& list,
                                   const Catalog& catalog) {
    std::vector<Need> missing;
    for (const Way& way : waysFor(machine, catalog)) {
        if (way.formula.metric != metric || !missing.empty())
            continue;
        for (const Need* need : way.needs())
            if (need->encoding && firstListed(*need, list) == nullptr &&
                std::ranges::count(missing, need->names, &Need::names) == 0)
                missing.push_back(*need);
    }
    return missing;
}

} // namespace latscope::etw
