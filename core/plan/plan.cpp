#include "core/plan/plan.h"

namespace latscope {

std::optional<Metric> metricOf(Clock clock) {
    switch (clock) {
    case Clock::None: break;
    case Clock::Core:
    case Clock::FastestCoreOfL3: return Metric::Frequency;
    case Clock::Uncore: return Metric::UncoreFrequency;
    case Clock::Dram: return Metric::DramClock;
    }
    return std::nullopt;
}

std::size_t Bank::offsetOfGroup(std::size_t group) const {
    std::size_t offset = 0;
    for (std::size_t earlier = 0; earlier < group; ++earlier)
        offset += timeWords + groups[earlier].size();
    return offset;
}

std::size_t Bank::wordsPerSite() const {
    return offsetOfGroup(groups.size()) +
           std::size_t(std::ranges::count(formulas, FormulaKind::PeakClock, &Formula::kind));
}

std::size_t Plan::wordCount() const {
    std::size_t words = 0;
    for (const Bank& bank : banks)
        words += bank.wordsPerSite() * bank.sites.size();
    return words;
}

bool Plan::measures(Metric metric) const {
    return std::ranges::any_of(banks, [&](const Bank& bank) {
        return std::ranges::any_of(bank.formulas, [&](const Formula& f) { return f.metric == metric && f.shown; });
    });
}

const Refusal* Plan::whyAbsent(Metric metric) const {
    const auto found = std::ranges::find(absences, metric, &Absence::metric);
    return found == absences.end() ? nullptr : &found->why;
}

} // namespace latscope
