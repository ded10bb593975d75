#include "core/capture/source_policy.h"

namespace latscope {

bool privilegeWouldHelp(const Plan& unprivileged) {
    // Someone who can count their own program has what they came for.
    if (std::ranges::count(unprivileged.banks, Scope::Process, &Bank::scope) != 0)
        return false;
    return std::ranges::any_of(unprivileged.absences, [&](const Absence& absence) {
        // A virtual machine with no PMU may still offer these two, which are not worth a password.
        const bool minor = absence.metric == Metric::Frequency || absence.metric == Metric::Busy;
        return absence.why.cause == Cause::Permission && !minor &&
               unprivileged.request.groups.contains(infoOf(absence.metric).group);
    });
}

bool needsProbe(const CaptureOptions& options, const Plan* counters) {
    if (options.source != SourceChoice::Auto)
        return options.source != SourceChoice::Counters;
    if (counters == nullptr || counters->banks.empty())
        return true;
    return options.request.groups.contains(MetricGroup::Latency) &&
           std::ranges::none_of(allOf<Metric>(),
                                [&](Metric m) { return isCountedCpuLatency(m) && counters->measures(m); });
}

Error nothingToCount(const Plan& counters) {
    // The cause that the most requested metrics share, unless permission is among them.
    std::map<Cause, std::size_t> causes;
    for (const Absence& absence : counters.absences)
        if (counters.request.groups.contains(infoOf(absence.metric).group))
            causes[absence.why.cause] +=
                absence.why.cause == Cause::Permission || absence.metric == Metric::Ipc ? metricCount : 1;
    const auto commonest = std::ranges::max_element(causes, {}, [](const auto& entry) { return entry.second; });
    return failure("nothing that was asked for can be counted: {}; 'latscope-cli doctor' says what to do, and "
                   "'latscope-cli stat --source probe' works anywhere",
                   describe(commonest == causes.end() ? Cause::NotRequested : commonest->first));
}

} // namespace latscope
