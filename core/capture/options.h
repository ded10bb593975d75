#pragma once

#include "core/plan/request.h"

namespace latscope {

enum class SourceChoice : std::uint8_t { Auto, Counters, Probe, Both };
constexpr auto namesOf(SourceChoice) {
    return names("auto", "counters", "probe", "both");
}

enum class Elevate : std::uint8_t { Auto, Never, Always };
constexpr auto namesOf(Elevate) {
    return names("auto", "never", "always");
}

/// Who could answer a request for a password.
enum class Prompt : std::uint8_t {
    Nobody,
    Terminal, ///< the capture waits for the answer
    Desktop,  ///< the probe runs while the dialog is open
};

struct CaptureOptions {
    Request request; ///< without the probe group, which `source` decides on
    SourceChoice source = SourceChoice::Auto;
    Elevate elevate = Elevate::Auto;
    Prompt prompt = Prompt::Nobody;
    std::optional<std::uint64_t> count; ///< of intervals
    std::optional<Duration> duration;
    std::string host; ///< an ssh destination, or empty for this machine; fixed for the life of a capture

    bool operator==(const CaptureOptions&) const = default;
};

} // namespace latscope
