#include "core/capture/merger.h"

namespace latscope {

Merger::Merger(CaptureClock& clock, Request request, std::vector<Absence> absences, std::string generation)
    : clock_(clock), firstTick_(clock.nextTick), request_(std::move(request)), absences_(std::move(absences)),
      generation_(std::move(generation)) {}

bool Merger::ready(const HelperStream& leader, const HelperStream* probe) {
    if (leader.samples.empty())
        return false;
    const PlannedSample& oldest = leader.samples.front();
    return probe == nullptr || probe->done || SteadyClock::now() >= oldest.arrived + patience ||
           (!probe->samples.empty() && probe->samples.back().sample.tick >= oldest.sample.tick);
}

void Merger::rebuild(const Plan& leader, const Plan* probe) {
    plan_ = leader;
    plan_.id = clock_.lastPlan = PlanId(raw(clock_.lastPlan) + 1);
    plan_.request = request_;
    plan_.generation = leader.generation.empty() ? generation_ : leader.generation;

    probeWords_.clear();
    const auto online = plan_.machine.online();
    std::size_t word = 0;
    for (const Bank& bank : probe != nullptr ? std::span(probe->banks) : std::span<const Bank>()) {
        // Counters know `busy` to the cycle, and the system's accounting only to the tick.
        const bool wanted = bank.source != Source::Accounting || !leader.measures(Metric::Busy);
        Bank kept = bank;
        kept.sites.clear();
        for (const Site& site : bank.sites) {
            // During hotplug, one helper may have planned again and the other not yet.
            const bool keep = wanted && online.contains(site.cpu);
            if (keep)
                kept.sites.push_back(site);
            for (const auto end = word + bank.wordsPerSite(); word < end; ++word)
                if (keep)
                    probeWords_.push_back(word);
        }
        if (!kept.sites.empty())
            plan_.banks.push_back(std::move(kept));
    }

    for (const Absence& absence : absences_)
        if (plan_.whyAbsent(absence.metric) == nullptr)
            plan_.absences.push_back(absence);
    std::erase_if(plan_.absences, [&](const Absence& absence) { return plan_.measures(absence.metric); });
}

Result<bool> Merger::emit(HelperStream& leader, HelperStream* probe, CaptureSink& sink) {
    auto [plan, sample, arrived] = std::move(leader.samples.front());
    leader.samples.pop_front();
    for (; probe != nullptr && !probe->samples.empty() && probe->samples.front().sample.tick <= sample.tick;
         probe->samples.pop_front())
        latestProbe_ = std::move(probe->samples.front());

    clock_.origin = clock_.origin.value_or(sample.time);
    sample.time -= *clock_.origin;
    if (clock_.lastTime && sample.time <= *clock_.lastTime)
        return false;
    clock_.lastTime = sample.time;
    sample.tick = std::max(sample.tick + firstTick_, std::max<std::uint64_t>(clock_.nextTick, 1) - 1);
    clock_.nextTick = sample.tick + 1;

    const auto probePlan = latestProbe_                     ? latestProbe_->plan
                           : probePlan_ || probe == nullptr ? probePlan_
                                                            : probe->plan;
    const bool samePlan = plan == leaderPlan_ && probePlan == probePlan_;
    if (!samePlan) {
        leaderPlan_ = plan;
        probePlan_ = probePlan;
        rebuild(*plan, probePlan.get());
        LATSCOPE_TRY(sink.onPlan(plan_));
    }
    sample.plan = plan_.id;
    // The probe's counts start from zero, so zeros stand in until its first sample has come.
    for (const auto word : probeWords_)
        sample.words.push_back(latestProbe_ ? latestProbe_->sample.words[word] : 0);
    LATSCOPE_TRY(sink.onSample(sample));
    return samePlan;
}

} // namespace latscope
