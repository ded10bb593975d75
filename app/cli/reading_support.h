#pragma once

// What the commands that read recordings share.

#include "app/options/command_line.h"
#include "core/recording/recording.h"

namespace latscope {

/// Opens a recording that holds an interval, and says on standard error if it is unfinished.
Result<Recording> openForReading(const Path& path);

/// --from and --to.
class RangeArguments {
public:
    /// They write into this object.
    void addTo(Usage& usage);
    /// Refuses a range that misses the recording.
    [[nodiscard]] Result<TimeRange> resolve(const Recording& recording) const;

private:
    std::optional<Duration> from_;
    std::optional<Duration> to_;
};

/// Shows a long job's progress on standard error: in place on a terminal, and otherwise as a line every ten seconds.
class ProgressLine {
public:
    explicit ProgressLine(std::string_view doing);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// Valid while this object is.
    [[nodiscard]] Progress progress();

private:
    std::string doing_;
    bool terminal_;
    bool shown_ = false;
    SteadyClock::time_point next_;
};

} // namespace latscope
