#include "core/etw/trace_sampler.h"

#include "core/etw/ledger.h"
#include "core/etw/trace_plan.h"

namespace latscope::etw {
namespace {

/// Unflushed, a trace delivers once a second.
constexpr Duration trialPatience = 1500ms;
constexpr Duration samplePatience = 250ms;
/// A woken thread may not have run yet at the first flush.
constexpr Duration firstFlushPause = 2ms;

/// A trace that can be asked for its counts.
class Counting {
public:
    static Result<std::unique_ptr<Counting>> start(TraceHost& host, const TraceDraft& draft) {
        auto counting = std::make_unique<Counting>(host, draft);
        std::vector<SourceId> ids;
        ids.reserve(draft.sources.size());
        for (const ChosenSource& chosen : draft.sources)
            ids.push_back(chosen.source.id);
        auto trace = host.start(ids, countedCpus(draft.plan),
                                [ledger = &counting->ledger_](const void* record) { ledger->take(record); });
        LATSCOPE_TRY(trace);
        counting->trace_ = std::move(*trace);
        return counting;
    }

    Counting(const TraceHost& host, const TraceDraft& draft)
        : ledger_(watchedProcessors(draft.plan), draft.sources.size(), host.ticksPerSecond()) {
        for (const CpuId cpu : draft.plan.machine.online())
            processors_.emplace(cpu, processors_.size());
    }

    /// False if some CPU has not reported in time.
    bool refresh(Duration patience) {
        ledger_.mark(trace_->now());
        trace_->provokeSwitches();
        bool complete = false;
        for (Duration waited{}, pause = firstFlushPause; !complete && waited < patience; waited += pause, pause *= 4) {
            const auto dropped = trace_->flush();
            if (!dropped) {
                trouble_ = dropped.error().message + "; another program may have stopped it";
                break;
            }
            complete = ledger_.awaitSwitches(std::min(pause, patience - waited));
            if (*dropped != 0 || ledger_.sawLoss())
                trouble_ = "Windows has dropped trace events; the values shown are right, but some may be missing";
        }
        accounts_ = ledger_.settle();
        return complete;
    }

    [[nodiscard]] const Account& accountOf(CpuId cpu) const { return accounts_.at(processors_.at(cpu)); }
    [[nodiscard]] const std::string& trouble() const { return trouble_; }

private:
    static CpuSet countedCpus(const Plan& plan) {
        CpuSet cpus;
        for (const Bank& bank : plan.banks)
            for (const Site& site : bank.sites)
                cpus.insert(site.cpu);
        return cpus;
    }

    static std::vector<bool> watchedProcessors(const Plan& plan) {
        const auto counted = countedCpus(plan);
        std::vector<bool> watched;
        for (const CpuId cpu : plan.machine.online())
            watched.push_back(counted.contains(cpu));
        return watched;
    }

    Ledger ledger_;
    std::map<CpuId, std::size_t> processors_;
    std::vector<Account> accounts_;
    std::string trouble_;
    std::unique_ptr<Trace> trace_; ///< last, so that it stops before the ledger goes
};

bool usesSource(const Bank& bank, std::size_t source) {
    return std::ranges::any_of(bank.formulas, [&](const Formula& formula) {
        return std::ranges::count(formula.numerator, source, &Term::event) != 0 ||
               std::ranges::count(formula.denominator, source, &Term::event) != 0;
    });
}

/// Finds out by counting whether a draft stands. If not, the limits have grown, and the planner must try again.
class TraceTrial {
public:
    TraceTrial(TraceHost& host, const TraceDraft& draft, TraceLimits& limits)
        : host_(host), draft_(draft), limits_(limits) {}

    /// Null if the draft does not stand.
    std::unique_ptr<Counting> run() {
        auto started = Counting::start(host_, draft_);
        if (!started) {
            blame(started.error());
            return nullptr;
        }
        const auto stands = [&](const Bank& bank) { return bankCounts(**started, bank); };
        return std::ranges::all_of(draft_.plan.banks, stands) ? std::move(*started) : nullptr;
    }

private:
    void blame(const Error& error) {
        if (error.code == std::errc::permission_denied)
            limits_.refused = {Cause::Permission, error.message};
        else
            tryFewer({error.code == std::errc::device_or_resource_busy ? Cause::PmuBusy : Cause::EventRefused,
                      error.message});
    }

    /// Windows does not say how many counters are free. Nearly every metric needs two.
    void tryFewer(Refusal refusal) {
        limits_.mostSources = draft_.sources.size() - 1;
        if (limits_.mostSources < 2)
            limits_.refused = std::move(refusal);
    }

    bool bankCounts(Counting& counting, const Bank& bank) {
        const auto mayRunOn = [&](const Site& site) { return draft_.plan.machine.find(site.cpu)->allowed; };
        const auto site = std::ranges::find_if(bank.sites, mayRunOn);
        if (site == bank.sites.end())
            return true;
        const bool reporting = counting.refresh(trialPatience);
        const Account before = counting.accountOf(site->cpu);
        const std::size_t loads = host_.chaseOn(site->cpu);
        counting.refresh(reporting ? trialPatience : samplePatience);
        const Account& after = counting.accountOf(site->cpu);
        if (after.running == before.running) {
            tryFewer({Cause::EventRefused, "the trace started, but its events carry no counts"});
            return false;
        }
        bool stands = true;
        for (std::size_t i = 0; i < draft_.sources.size(); ++i)
            if (usesSource(bank, i) && !isProven(draft_.sources[i], after.counts[i] - before.counts[i], loads))
                stands = false;
        return stands;
    }

    bool isProven(const ChosenSource& chosen, std::uint64_t count, std::size_t loads) {
        const std::size_t least = chosen.proof == Proof::OnePerLoad  ? loads / 2
                                  : chosen.proof == Proof::Something ? std::min<std::size_t>(loads, 1)
                                                                     : 0;
        if (count < least)
            limits_.distrusted[chosen.source.id] = {
                draft_.plan.machine.virtualized ? Cause::PartialVpmu : Cause::UnverifiedRecipe,
                fmt::format("{} is not trusted: it counted {} during {} loads that missed every cache",
                            chosen.source.name, count, loads)};
        return count >= least;
    }

    TraceHost& host_;
    const TraceDraft& draft_;
    TraceLimits& limits_;
};

class TraceSampler final : public Sampler {
public:
    TraceSampler(TraceHost& host, const Request& request) : host_(host), plan_{.request = request} {}

    Result<void> watch(ProcessId process) {
        auto exited = host_.watch(process);
        LATSCOPE_TRY(exited);
        exited_ = std::move(*exited);
        remark_ = "Windows cannot count one program by itself here, so the values are those of whole CPUs";
        return {};
    }

    /// Each round rules out a source or lowers their number, so the rounds come to an end.
    Result<void> planFor(const Machine& machine) {
        LATSCOPE_TRY(Catalog::builtIn());
        counting_.reset();
        const SourceList list = host_.sources();
        TraceLimits limits;
        TraceDraft draft;
        do
            draft = planTrace(machine, list, *Catalog::builtIn(), plan_.request, limits);
        while (!draft.sources.empty() && !(counting_ = TraceTrial(host_, draft, limits).run()));
        plan_ = std::move(draft.plan);
        if (plan_.measures(Metric::Frequency) || plan_.measures(Metric::Busy))
            plan_.referenceGhz = host_.referenceGhz();
        return {};
    }

    [[nodiscard]] const Plan& plan() const override { return plan_; }

    void read(std::span<std::uint64_t> words) override {
        if (!counting_)
            return;
        counting_->refresh(std::min(plan_.request.interval / 2, samplePatience));
        if (counting_->trouble() != lastTrouble_)
            remark_ = lastTrouble_ = counting_->trouble();
        auto word = words.begin();
        for (const Bank& bank : plan_.banks) {
            for (const Site& site : bank.sites) {
                const Account& account = counting_->accountOf(site.cpu);
                *word++ = std::uint64_t(account.enabled.count());
                *word++ = std::uint64_t(account.running.count());
                word = std::copy_n(account.counts.begin(), bank.groups.front().size(), word);
            }
        }
    }

    [[nodiscard]] bool outdated() override {
        const auto machine = host_.machine();
        return machine && machine->cpus != plan_.machine.cpus;
    }

    [[nodiscard]] bool finished() override { return exited_ && exited_(); }
    [[nodiscard]] std::string takeRemark() override { return std::exchange(remark_, {}); }

    Result<void> replan() override {
        const auto machine = host_.machine();
        LATSCOPE_TRY(machine);
        return planFor(*machine);
    }

private:
    TraceHost& host_;
    Plan plan_;
    std::unique_ptr<Counting> counting_;
    std::function<bool()> exited_;
    std::string remark_;
    std::string lastTrouble_;
};

} // namespace

Result<std::unique_ptr<Sampler>> openTrace(TraceHost& host, const Request& request) {
    const auto machine = host.machine();
    LATSCOPE_TRY(machine);
    LATSCOPE_TRY(checkCpus(request, *machine));
    auto sampler = std::make_unique<TraceSampler>(host, request);
    if (request.process)
        LATSCOPE_TRY(sampler->watch(*request.process));
    LATSCOPE_TRY(sampler->planFor(*machine));
    return sampler;
}

} // namespace latscope::etw
