#include "core/capture/pkexec_linux.h"

#include "core/base/text.h"
#include "core/base/unique_fd_linux.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace latscope {

TerminalAgent::TerminalAgent() {
    std::array pipe{-1, -1};
    if (::pipe2(pipe.data(), O_CLOEXEC) != 0)
        return;
    const UniqueFd ready(pipe[0]);
    UniqueFd notify(pipe[1]);
    const auto process = std::to_string(::getpid());
    const auto descriptor = std::to_string(notify.get());
    pid_ = ::fork();
    if (pid_ == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
        ::fcntl(notify.get(), F_SETFD, 0);
        // It talks through /dev/tty, and must not hold our output open.
        const int nowhere = ::open("/dev/null", O_RDWR);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
            ::dup2(nowhere, stream);
        ::execlp("pkttyagent", "pkttyagent", "--process", process.c_str(), "--notify-fd", descriptor.c_str(), nullptr);
        ::_exit(1);
    }
    notify.reset();
    char nothing = 0;
    std::ignore = ::read(ready.get(), &nothing, 1);
}

TerminalAgent::~TerminalAgent() {
    // On this signal it turns the terminal's echo back on.
    if (pid_ > 0 && ::kill(pid_, SIGTERM) == 0)
        ::waitpid(pid_, nullptr, 0);
}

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
