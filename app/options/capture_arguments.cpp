#include "app/options/capture_arguments.h"

#include "core/capture/ssh.h"

#include <fmt/format.h>

#include <limits>

namespace latscope {
namespace {

std::vector<std::string> countedGroupNames() {
    std::vector<std::string> counted;
    for (const auto group : allOf<MetricGroup>())
        if (group != MetricGroup::Probe)
            counted.emplace_back(nameOf(group));
    return counted;
}

} // namespace

Result<MetricGroups> parseMetricGroups(std::string_view text) {
    const auto lower = toLower(text);
    const auto known = countedGroupNames();
    MetricGroups groups;
    for (const auto name : split(lower, ", ;")) {
        if (const auto metric = fromName<Metric>(name); metric && infoOf(*metric).group != MetricGroup::Probe)
            return failure("'{}' is one metric; ask for its group, {}", name, nameOf(infoOf(*metric).group));
        if (name.starts_with("probe"))
            return failure("the probe is a source, not a group; use --source probe or --source both");
        if (name != "all" && std::ranges::count(known, name) == 0)
            return failure("'{}' is not a group; choose from {} or all", name, fmt::join(known, ", "));
        for (const auto& candidate : known)
            if (name == "all" || name == candidate)
                groups.insert(fromName<MetricGroup>(candidate).value());
    }
    if (groups.empty())
        return failure("name at least one of {}", fmt::join(known, ", "));
    return groups;
}

Option sshOption(std::string& host) {
    return {"--ssh", "HOST", "Measure another machine, which has latscope-helper, through ssh",
            [&host](std::string_view text) {
                host = trim(text);
                return checkSshHost(host);
            }};
}

std::vector<Option> CaptureArguments::options() {
    Request& request = options_.request;
    const auto interval = [&request](std::string_view text) -> Result<void> {
        const auto length = parseDuration(text);
        LATSCOPE_TRY(length);
        if (*length < shortestInterval || *length > longestInterval)
            return failure("'{}' is outside the range of {} to {}", text, formatDuration(shortestInterval),
                           formatDuration(longestInterval));
        request.interval = *length;
        return {};
    };
    const auto cpus = [&request](std::string_view text) -> Result<void> {
        const bool all = toLower(trim(text)) == "all";
        const auto list = parseCpuList(all ? "" : text);
        LATSCOPE_TRY(list);
        if (list->empty() && !all)
            return failure("name at least one CPU, as in 0-7,16");
        request.cpus = *list;
        return {};
    };
    const auto groups = [this](std::string_view text) -> Result<void> {
        const auto parsed = parseMetricGroups(text);
        LATSCOPE_TRY(parsed);
        if (!std::exchange(groupsGiven_, true))
            options_.request.groups = {};
        for (const auto group : allOf<MetricGroup>())
            if (parsed->contains(group))
                options_.request.groups.insert(group);
        return {};
    };
    const auto pid = [&request](std::string_view text) -> Result<void> {
        const auto id = parseUnsigned(text).value_or(0);
        if (id == 0 || id > std::uint64_t{std::numeric_limits<std::int32_t>::max()})
            return failure("'{}' is not a process id", text);
        request.process = ProcessId(id);
        return {};
    };
    return {
        {"--interval", "TIME",
         fmt::format("Time between samples, from 1ms (default: {})", formatDuration(request.interval)), interval},
        countOption("--count", "Stop after N intervals", options_.count),
        durationOption("--duration", "Stop after this long, as in 30s or 2m", options_.duration),
        {"--cpus", "LIST", "Only these CPUs and their sockets, as in 0-7,16", cpus},
        {"--pid", "PID", "Measure this process of yours, with its threads and children", pid},
        flagOption("--per-channel", "Add each memory channel's own values", request.perChannel),
        {"--metrics", "GROUPS", "Any of latency,cache,memory,io,stalls,os (default: the first three)", groups,
         countedGroupNames(), true},
        enumOption("--source", "auto adds the probe where no counter gives a per-CPU latency", options_.source),
        enumOption("--elevate", "auto asks for a password only if that would unlock counters", options_.elevate),
        sshOption(options_.host),
    };
}

Result<CaptureOptions> CaptureArguments::resolve(Prompt prompt, std::optional<ProcessId> command) const {
    CaptureOptions resolved = options_;
    resolved.prompt = prompt;
    if (resolved.duration == Duration{})
        return usageFailure("--duration must be longer than 0");
    if (command && !resolved.host.empty())
        return usageFailure("a command runs on this machine, so it cannot be measured with --ssh; use --pid");
    if (command && resolved.request.process)
        return usageFailure("give --pid or a command, not both");
    if (resolved.request.process && resolved.source == SourceChoice::Probe)
        return usageFailure("the probe times its own loads, so it cannot measure --pid; use --source auto or both");
    if (command) {
        resolved.request.process = command;
        resolved.request.fromExec = true;
    }
    if (resolved.request.process && !groupsGiven_)
        resolved.request.groups.insert(MetricGroup::Stalls);
    return resolved;
}

} // namespace latscope
