#pragma once

#include "app/options/command_line.h"
#include "core/capture/options.h"

namespace latscope {

/// The options that the window, `stat` and `record` share.
class CaptureArguments {
public:
    explicit CaptureArguments(Duration defaultInterval) { options_.request.interval = defaultInterval; }

    /// They write into this object, which must outlive the parse.
    std::vector<Option> options();

    /// What was asked for. A measured process, whether `command` or --pid, adds `stalls` to the default groups.
    [[nodiscard]] Result<CaptureOptions> resolve(Prompt prompt, std::optional<ProcessId> command = {}) const;

private:
    CaptureOptions options_;
    bool groupsGiven_ = false;
};

Option sshOption(std::string& host);

/// Reads a list such as "latency,cache" or "all".
Result<MetricGroups> parseMetricGroups(std::string_view text);

} // namespace latscope
