#include "core/recording/contents.h"

namespace latscope {

Result<void> reportProgress(const Progress& progress, double done) {
    if (progress && !progress(std::clamp(done, 0.0, 1.0)))
        return Error{"cancelled", std::make_error_code(std::errc::operation_canceled)};
    return {};
}

std::string commandLineOf(std::span<const std::string> words) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    std::string line;
    for (const auto& word : words) {
        std::string quoted;
        for (const char letter : word)
            quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        const bool bare = !word.empty() && word.find_first_not_of(plain) == std::string::npos;
        line += (line.empty() ? "" : " ") + (bare ? word : '\'' + quoted + '\'');
    }
    return line;
}

std::vector<Metric> Contents::metrics() const {
    std::vector<Metric> measured;
    for (const Metric metric : allOf<Metric>())
        if (std::ranges::any_of(segments, [&](const Segment& segment) { return segment.plan->measures(metric); }))
            measured.push_back(metric);
    return measured;
}

std::vector<TimeRange> Contents::runs() const {
    std::vector<TimeRange> times;
    for (std::size_t i = 0; i < segments.size(); ++i) {
        if (i == 0 || segments[i].run != segments[i - 1].run)
            times.push_back(segments[i].time);
        times.back().to = segments[i].time.to;
    }
    return times;
}

} // namespace latscope
