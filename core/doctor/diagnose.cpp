#include "core/doctor/diagnose.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/catalog/planner.h"
#include "core/doctor/rules.h"
#include "core/etw/trace_plan.h"

namespace latscope {
namespace {

bool isByChoice(const Refusal& refusal) {
    return refusal.cause == Cause::NotRequested || refusal.cause == Cause::IntervalTooShort;
}

/// Null if the plan measures the metric, or could.
const Refusal* obstacleIn(const Plan& plan, Metric metric) {
    const Refusal* refusal = plan.measures(metric) ? nullptr : plan.whyAbsent(metric);
    return refusal != nullptr && !isByChoice(*refusal) ? refusal : nullptr;
}

/// A path outside the kernel's file systems may hold a user's name.
std::string withoutPaths(std::string_view detail) {
    std::string text;
    for (const auto word : split(detail, " ")) {
        const auto path = word.substr(std::min(word.find_first_not_of("'\"("), word.size()));
        const bool personal =
            (path.size() > 1 && path.starts_with('/') && !path.starts_with("/sys/") && !path.starts_with("/proc/")) ||
            path.find('\\') != std::string_view::npos;
        text.append(text.empty() ? "" : " ").append(personal ? "PATH" : word);
    }
    return text;
}

struct Rules {
    decltype(&linux_rules::explain) explain;
    decltype(&linux_rules::circumstancesOf) circumstancesOf;
    decltype(&linux_rules::notesOn) notesOn;
};

Rules rulesFor(const Evidence& evidence) {
    if (evidence.windows)
        return {windows_rules::explain, windows_rules::circumstancesOf, windows_rules::notesOn};
    return {linux_rules::explain, linux_rules::circumstancesOf, linux_rules::notesOn};
}

Plan predictionFor(Machine machine, const Plan* trial, const Evidence& evidence, const Platform& platform) {
    machine.virtualized = platform.hypervisor.has_value();
    // An elevated helper may have seen a list that we were denied.
    if (evidence.windows && evidence.windows->profileSources.listing == etw::Listing::Denied && trial != nullptr)
        return *trial;
    if (evidence.windows)
        return etw::planTrace(machine, evidence.windows->profileSources, *Catalog::builtIn(), trialRequest()).plan;
    // The catalogue is compiled in and tested, so a fault in it is a bug and not an outcome.
    return planCounters(machine, evidence.inventory, *Catalog::builtIn(), trialRequest()).plan;
}

class Diagnosis {
public:
    /// `trial` is null where there was none.
    Diagnosis(const Machine& machine, const Plan* trial, const Evidence& evidence)
        : machine_(machine), trial_(trial), platform_(identifyPlatform(machine, evidence)),
          prediction_(predictionFor(machine, trial, evidence, platform_)), situation_{trial != nullptr ? *trial
                                                                                                       : prediction_,
                                                                                      evidence, platform_},
          circumstances_(rulesFor(evidence).circumstancesOf(situation_)) {
        if (platform_.hypervisor)
            circumstances_.emplace(nameOf(*platform_.hypervisor));
        if (platform_.cloud)
            circumstances_.emplace(nameOf(*platform_.cloud));
        if (platform_.container != Container::None)
            circumstances_.emplace(nameOf(platform_.container));
    }

    [[nodiscard]] Report report() const {
        Report report{.version = std::string(version()),
                      .machine = machine_,
                      .generation = situation_.plan.generation,
                      .platform = platform_,
                      .notes = rulesFor(situation_.evidence).notesOn(situation_)};
        for (const auto capability : allOf<Capability>())
            report.findings.push_back(examine(capability));
        addOwnNotes(report.notes);
        sanitize(report);
        return report;
    }

private:
    /// A count outranks the prediction. Failing that, the prediction's cause goes first: where there is no PMU,
    /// permission is beside the point.
    [[nodiscard]] const Refusal* obstacleTo(Metric metric) const {
        if (situation_.plan.measures(metric))
            return nullptr;
        const Refusal* predicted = obstacleIn(prediction_, metric);
        const Refusal* obstacle = predicted != nullptr ? predicted : obstacleIn(situation_.plan, metric);
        return obstacle == nullptr && metric != Metric::ProbeLatency && deniedUnasked() ? &denied_ : obstacle;
    }

    /// A capture of the probe alone leaves every counter out by choice, though it may not have had them.
    [[nodiscard]] bool deniedUnasked() const {
        const OpenAnswer answer = situation_.evidence.cpuOpen;
        return (answer == OpenAnswer::Eacces || answer == OpenAnswer::Eperm) &&
               std::ranges::count(situation_.plan.banks, Source::Counters, &Bank::source) == 0;
    }

    [[nodiscard]] Finding examine(Capability capability) const {
        if (trial_ == nullptr && situation_.evidence.inventory.pmus.empty() && capability != Capability::Probe)
            return {.capability = capability, .evidence = {"the copy has no sys/bus/event_source/devices"}};

        const auto metrics = metricsOf(capability);
        const auto expected =
            std::ranges::find_if(metrics, [&](Metric metric) { return obstacleIn(prediction_, metric) == nullptr; });
        Finding finding{.capability = capability, .expected = expected != metrics.end()};
        if (std::ranges::all_of(metrics, [&](Metric metric) { return obstacleTo(metric) != nullptr; })) {
            // What blocks a metric that the processor has says more than the lack of another.
            const auto offered = std::ranges::find_if(
                metrics, [&](Metric metric) { return obstacleTo(metric)->cause != Cause::CpuLacksEvent; });
            blame(finding, *obstacleTo(finding.expected           ? *expected
                                       : offered != metrics.end() ? *offered
                                                                  : metrics.front()));
            return finding;
        }
        if (trial_ != nullptr)
            finding.available = true;
        for (const Metric metric : metrics)
            finding.evidence.push_back(fmt::format("{}: {}", infoOf(metric).title, stateOf(metric)));
        return finding;
    }

    [[nodiscard]] std::string stateOf(Metric metric) const {
        if (const Refusal* obstacle = obstacleTo(metric))
            return obstacle->detail.empty() ? std::string(describe(obstacle->cause)) : withoutPaths(obstacle->detail);
        for (const Bank& bank : situation_.plan.banks) {
            if (std::ranges::count(bank.formulas, metric, &Formula::metric) == 0)
                continue;
            if (bank.source != Source::Counters)
                return fmt::format("timed on {} of {} CPUs", bank.sites.size(), machine_.cpus.size());
            return fmt::format("{} on the {} PMU", trial_ != nullptr ? "passed its trial" : "planned", bank.pmu);
        }
        return metric == Metric::ProbeLatency ? "needs no counter and no privilege" : "left out of this capture";
    }

    void blame(Finding& finding, const Refusal& obstacle) const {
        auto explanation = rulesFor(situation_.evidence).explain(obstacle.cause, finding.capability, situation_);
        finding.cause = explanation.cause;
        if (!explanation.privilegeMayHelp)
            finding.available = false;
        if (!obstacle.detail.empty())
            finding.evidence.push_back(withoutPaths(obstacle.detail));
        for (auto& line : explanation.evidence)
            if (std::ranges::count(finding.evidence, line) == 0)
                finding.evidence.push_back(std::move(line));
        if (finding.evidence.empty())
            finding.evidence.emplace_back(describe(explanation.cause));
        finding.advice = AdviceBook::builtIn().choose(explanation.cause, circumstances_);
    }

    void addOwnNotes(std::vector<Note>& notes) const {
        CpuSet outside;
        for (const Cpu& cpu : machine_.cpus)
            if (!cpu.allowed)
                outside.insert(cpu.id);
        if (!outside.empty())
            notes.push_back({fmt::format("Outside our cpuset: CPUs {}. Counters cover them, and the probe skips them.",
                                         formatCpuList(outside))});
        const auto& banks = situation_.plan.banks;
        if (std::ranges::any_of(banks, &Bank::userOnly))
            notes.push_back({"Without permission, only user mode is counted."});
    }

    const Machine& machine_;
    const Plan* trial_;
    Platform platform_;
    Plan prediction_;
    Situation situation_;
    Circumstances circumstances_;
    Refusal denied_{Cause::Permission};
};

} // namespace

Report diagnose(const Plan& plan, const Evidence& evidence) {
    return Diagnosis(plan.machine, &plan, evidence).report();
}

Report predict(const Machine& machine, const Evidence& evidence) {
    return Diagnosis(machine, nullptr, evidence).report();
}

void keepAuthorisedFindings(Report& fresh, const Report& earlier) {
    for (Finding& finding : fresh.findings) {
        // What was not even expected then, such as a PMU whose driver has since been loaded, was never tried.
        const Finding* known = earlier.find(finding.capability);
        if (!finding.available && known != nullptr && known->available && known->expected)
            finding = *known;
    }
}

Request trialRequest() {
    // No capability rests on the os group, and it alone would make a password seem worth asking for.
    using enum MetricGroup;
    return {.groups = {Latency, Cache, Memory, Io, Stalls}, .interval = 1s};
}

} // namespace latscope
