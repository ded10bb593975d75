#include "core/collect/open_bank.h"

namespace latscope {
namespace {

bool outOfDescriptors(const Error& error) {
    return error.code == std::errc::too_many_files_open || error.code == std::errc::too_many_files_open_in_system;
}

} // namespace

/// A count is read a little after its times, and the highest of many short windows would pick out that error.
/// So a window closes only once it is long, and until the first has closed, the rate so far stands in.
std::uint64_t OpenBank::Peak::update(std::uint64_t ticksNow, Duration runningNow) {
    constexpr Duration shortestWindow = 50ms;
    constexpr double fastestKilohertz = 10e6;
    const Duration window = runningNow - running;
    if (window <= Duration{} || (settled && window < shortestWindow))
        return kilohertz;
    if (const double rate = double(ticksNow - ticks) * 1e6 / double(window.count()); rate < fastestKilohertz)
        kilohertz = std::max(settled ? kilohertz : 0, std::uint64_t(rate));
    if (window >= shortestWindow)
        *this = {ticksNow, runningNow, kilohertz, true};
    return kilohertz;
}

Result<OpenBank> OpenBank::open(CounterHost& host, Bank bank, MeasuredProcess* process, bool fromExec) {
    OpenBank opened;
    opened.bank_ = std::move(bank);
    opened.wordsPerSite_ = opened.bank_.wordsPerSite();
    LATSCOPE_TRY(opened.bank_.scope == Scope::Process ? opened.openThreads(host, *process, fromExec)
                                                      : opened.openSites(host));
    for (const Formula& formula : opened.bank_.formulas)
        if (formula.kind == FormulaKind::PeakClock)
            opened.peakTerms_.push_back(formula.numerator.front());
    opened.peaks_.resize(opened.peakTerms_.size() * opened.targets_.size());
    return opened;
}

Result<OpenBank::Groups> OpenBank::openGroups(CounterHost& host, const EventTarget& target) const {
    Groups groups;
    for (const EventGroup& events : bank_.groups) {
        auto group = OpenGroup::open(host, events, target);
        LATSCOPE_TRY(group);
        groups.push_back(std::move(*group));
    }
    return groups;
}

Result<void> OpenBank::openSites(CounterHost& host) {
    Result<void> lastRefusal;
    for (const Site& site : std::exchange(bank_.sites, {})) {
        auto groups = openGroups(host, {.pmuType = site.pmuType, .cpu = site.cpu});
        if (groups) {
            bank_.sites.push_back(site);
            targets_.push_back(std::move(*groups));
        } else if (outOfDescriptors(groups.error())) {
            return groups.error();
        } else {
            lastRefusal = groups.error();
        }
    }
    return targets_.empty() ? lastRefusal : Result<void>{};
}

Result<void> OpenBank::openThreads(CounterHost& host, MeasuredProcess& process, bool fromExec) {
    Result<void> outcome;
    process.forEachThread([&](ProcessId thread) -> MeasuredProcess::Undo {
        const EventTarget target{bank_.sites.front().pmuType, std::nullopt, thread, bank_.userOnly, fromExec};
        // A child started while a group is half built inherits half a group, and the kernel then refuses to read it.
        for (int attempt = 0; attempt < 8; ++attempt) {
            auto groups = openGroups(host, target);
            if (!groups && groups.error().code != std::errc::no_such_process)
                outcome = groups.error();
            if (!groups)
                break;
            if (std::ranges::all_of(*groups, &OpenGroup::refresh)) {
                targets_.push_back(std::move(*groups));
                return [this] { targets_.pop_back(); };
            }
        }
        return [] {};
    });
    return outcome;
}

std::span<std::uint64_t> OpenBank::read(std::span<std::uint64_t> words) {
    const bool summed = bank_.scope == Scope::Process;
    const auto own = words.first(wordsPerSite_ * bank_.sites.size());
    std::ranges::fill(own, 0);
    auto next = own.begin();
    auto peak = peaks_.begin();
    for (Groups& groups : targets_) {
        next = summed ? own.begin() : next;
        for (OpenGroup& group : groups) {
            const auto enabledBefore = group.enabled();
            // A group whose CPU has gone still reads, but as its leader alone, with time standing still. A process's
            // group cannot be read at the moment when one of its threads exits.
            const bool read = group.refresh() || (summed && (group.refresh() || group.refresh()));
            damaged_ |= !summed && (!read || (group.enabled() == enabledBefore && enabledBefore != Duration{}));
            next = std::transform(group.words().begin(), group.words().end(), next, next, std::plus{});
        }
        for (const Term& term : peakTerms_)
            *next++ = (peak++)->update(groups[term.group].count(term.event), groups[term.group].running());
    }
    return words.subspan(own.size());
}

} // namespace latscope
