#include "app/cli/reading_support.h"

#include "core/output/text_output.h"

namespace latscope {
namespace {

Duration toMilliseconds(Duration time) {
    return std::chrono::round<std::chrono::milliseconds>(time);
}

} // namespace

Result<Recording> openForReading(const Path& path) {
    auto recording = Recording::open(path);
    LATSCOPE_TRY(recording);
    const Contents& contents = recording->contents();
    if (contents.extent.length() == Duration{})
        return failure("{} holds no interval{}", toText(path), recording->inProgress() ? " yet" : "");
    if (!contents.finished)
        std::fputs(fmt::format("latscope-cli: {} {}; reading it up to {}\n", printable(toText(path)),
                               recording->inProgress() ? "is still being recorded" : "was never finished",
                               formatDuration(toMilliseconds(contents.extent.to)))
                       .c_str(),
                   stderr);
    return recording;
}

void RangeArguments::addTo(Usage& usage) {
    usage.options.push_back(durationOption("--from", "Start this long after the recording began, as in 10s", from_));
    usage.options.push_back(durationOption("--to", "Stop this long after it began, as in 1m", to_));
}

Result<TimeRange> RangeArguments::resolve(const Recording& recording) const {
    const TimeRange range{from_.value_or(Duration{}), to_.value_or(Duration::max())};
    if (range.from >= range.to)
        return usageFailure("--to must be later than --from");
    if (const TimeRange extent = recording.contents().extent; !range.overlaps(extent))
        return failure("{} has nothing in that range: it runs from {} to {}", toText(recording.path()),
                       formatDuration(toMilliseconds(extent.from)), formatDuration(toMilliseconds(extent.to)));
    return range;
}

ProgressLine::ProgressLine(std::string_view doing)
    : doing_(printable(doing)), terminal_(terminalSize(stderr).has_value()),
      next_(SteadyClock::now() + (terminal_ ? 300ms : 10s)) {}

ProgressLine::~ProgressLine() {
    if (shown_ && terminal_)
        std::fputs("\r\033[K", stderr);
}

Progress ProgressLine::progress() {
    return [this](double done) {
        if (const auto now = SteadyClock::now(); now >= next_) {
            const auto line = fmt::format("{}: {:.0f}%", doing_, 100 * done);
            std::fputs((terminal_ ? "\r" + line + "\033[K" : "latscope-cli: " + line + '\n').c_str(), stderr);
            next_ = now + (terminal_ ? 100ms : 10s);
            shown_ = true;
        }
        return true;
    };
}

} // namespace latscope
