#include "core/doctor/report.h"

#include "core/base/text.h"

namespace latscope {
namespace {

constexpr std::size_t maxListedItems = 32;

void tame(std::string& text, std::size_t limit = 400) {
    if (text.size() > limit) {
        while (limit > 0 && (text[limit] & 0xc0) == 0x80) // not in the middle of a character
            --limit;
        text.resize(limit);
    }
    text = printable(text);
}

template <class Item>
void keepFirst(std::vector<Item>& items, std::size_t limit = maxListedItems) {
    items.resize(std::min(items.size(), limit));
}

} // namespace

std::string_view titleOf(Capability capability) {
    constexpr auto titles =
        names("Core counters", "L1 miss latency", "Cache hit rates", "LLC miss latency", "DDR queue time",
              "PMM queue time", "Memory bandwidth", "PCIe traffic", "MMIO traffic", "Memory stalls", "Latency probe");
    static_assert(titles.size() == allOf<Capability>().size());
    return titles.at(raw(capability));
}

std::vector<Metric> metricsOf(Capability capability) {
    using enum Metric;
    switch (capability) {
    case Capability::CoreCounters: return {Ipc};
    case Capability::L1MissLatency: return {L1MissLatency};
    case Capability::CacheHitRates: return {L1HitRate, L2HitRate, L3HitRate};
    case Capability::LlcMissLatency: return {LlcMissLatency};
    case Capability::DdrLatency: return {DdrReadLatency, DdrWriteLatency};
    case Capability::PmmLatency: return {PmmReadLatency, PmmWriteLatency};
    case Capability::MemoryBandwidth: return {DdrTotalBandwidth, DdrReadBandwidth, DdrWriteBandwidth};
    case Capability::Pcie: return {PcieReadBandwidth, PcieWriteBandwidth};
    case Capability::Mmio: return {MmioReads, MmioWrites};
    case Capability::Stalls: return {MemoryStallShare, TlbWalkShare, MissesInFlight};
    case Capability::Probe: return {ProbeLatency};
    }
    return {};
}

Status Finding::status() const {
    if (!available)
        return Status::Untested;
    if (*available)
        return Status::Available;
    const bool harmless = cause == Cause::CpuLacksEvent || cause == Cause::NoPmm || cause == Cause::OneSocket ||
                          cause == Cause::UnverifiedRecipe || cause == Cause::NotOnWindows;
    return harmless ? Status::Absent : Status::Blocked;
}

std::string Finding::reason() const {
    if (status() == Status::Available)
        return {};
    if (status() == Status::Untested && cause == Cause::Permission)
        return "probably there, but trying it needs permission";
    if (cause)
        return std::string(describe(*cause));
    if (status() == Status::Untested)
        return expected ? "expected to work, but not tried" : "not tried";
    return "the report gives no cause that this version knows";
}

std::string Problem::affected() const {
    std::string list;
    for (const Capability capability : capabilities)
        list.append(list.empty() ? "" : ", ").append(titleOf(capability));
    return list;
}

const Finding* Report::find(Capability capability) const {
    const auto found = std::ranges::find(findings, capability, &Finding::capability);
    return found == findings.end() ? nullptr : &*found;
}

bool Report::needsPermission() const {
    return std::ranges::any_of(findings,
                               [](const Finding& some) { return !some.available && some.cause == Cause::Permission; });
}

std::string Report::verdict() const {
    const auto count = [&](Status status) {
        return std::ranges::count_if(findings, [&](const Finding& finding) {
            return finding.status() == status && finding.capability != Capability::Probe;
        });
    };
    const auto blocker = std::ranges::find(findings, Status::Blocked, &Finding::status);
    const Finding* probe = find(Capability::Probe);
    const auto* fallback = probe != nullptr && probe->available == true ? "; the probe works" : "";
    if (verification && verification->overall() == Agreement::Differs)
        return "Counters run here, but some disagree with the pointer chases that checked them.";
    if (needsPermission() && count(Status::Available) == 0)
        return fmt::format("This machine probably has counters, but trying them needs permission{}.", fallback);
    if (needsPermission())
        return "Some counters work, and trying the rest needs permission.";
    if (count(Status::Untested) != 0)
        return fmt::format("Nothing was tried, but at least {} of {} capabilities should work.",
                           std::ranges::count(findings, true, &Finding::expected), findings.size());
    if (count(Status::Available) == 0)
        return fmt::format("{}{}.", blocker != findings.end() ? capitalized(blocker->reason()) : "No counter works",
                           fallback);
    if (blocker == findings.end())
        return "The counters work: latscope measures all that it can on this hardware.";
    return fmt::format("{} of {} capabilities work, but {}.",
                       std::ranges::count(findings, Status::Available, &Finding::status), findings.size(),
                       blocker->reason());
}

std::string Report::machineLine() const {
    return fmt::format("{}{}; {}{}", machine.cpus.empty() ? machine.model.name : machine.summary(),
                       generation.empty() ? "" : " (" + generation + ")", platform.summary(),
                       machine.kernel.empty() ? "" : "; kernel " + machine.kernel);
}

std::vector<Problem> Report::problems() const {
    std::vector<Problem> all;
    for (const Finding& finding : findings) {
        if (finding.status() == Status::Available)
            continue;
        const auto alike = std::ranges::find_if(all, [&](const Problem& problem) {
            return problem.finding.reason() == finding.reason() && problem.finding.advice == finding.advice;
        });
        Problem& problem = alike != all.end() ? *alike : all.emplace_back(Problem{finding});
        problem.capabilities.push_back(finding.capability);
        for (const auto& line : finding.evidence)
            if (std::ranges::count(problem.finding.evidence, line) == 0)
                problem.finding.evidence.push_back(line);
    }
    std::ranges::stable_sort(all, {}, [](const Problem& problem) { return problem.finding.status(); });
    return all;
}

void sanitize(Report& report) {
    constexpr std::size_t nameLimit = 100;
    for (std::string* name : {&report.version, &report.generation, &report.machine.kernel, &report.machine.model.name,
                              &report.machine.model.vendor})
        tame(*name, nameLimit);
    if (report.platform.instanceType)
        tame(*report.platform.instanceType, nameLimit);
    for (MemoryNode& node : report.machine.nodes)
        tame(node.kind, nameLimit);
    for (Finding& finding : report.findings) {
        keepFirst(finding.evidence);
        for (auto& line : finding.evidence)
            tame(line);
    }
    keepFirst(report.notes);
    for (Note& note : report.notes)
        tame(note.text);
    if (report.verification) {
        tame(report.verification->whyUncounted);
        keepFirst(report.verification->chases, allOf<CacheLevel>().size());
        for (VerifiedChase& chase : report.verification->chases)
            keepFirst(chase.checks);
    }
}

std::string capitalized(std::string_view text) {
    std::string sentence(text);
    if (!text.empty() && text.front() >= 'a' && text.front() <= 'z' && !text.starts_with("latscope"))
        sentence.front() = char(text.front() - 'a' + 'A');
    return sentence;
}

} // namespace latscope
