#include "core/capture/pkexec_linux.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace latscope {

std::optional<Notice> explainPkexec(int exitStatus, std::string_view errors) {
    using enum Notice::Kind;
    const auto says = [&](std::string_view words) { return errors.find(words) != std::string_view::npos; };
    if (exitStatus == 126)
        return Notice{Dismissed, "the password dialog was dismissed"};
    if (exitStatus != 127)
        return std::nullopt;
    // pkexec does not translate these.
    if (says("No authentication agent") || says("textual authentication agent"))
        return Notice{NoAgent,
                      "no polkit agent is running to ask for a password; start one, or use latscope-cli in a terminal"};
    if (says("Not authorized"))
        return Notice{Denied,
                      "authorisation was denied: the password was wrong, or this account is not an administrator"};
    if (says("Error getting authority") || says("Error checking for authorization"))
        return Notice{NoPolkit, "polkit is not running; start it, or run latscope-cli with sudo"};
    if (says("must be setuid root"))
        return Notice{NoPolkit, "pkexec cannot gain privilege inside this sandbox; run latscope outside it"};
    return Notice{Other, fmt::format("pkexec failed: {:.300}", printable(trim(errors)))};
}

} // namespace latscope
