#include "core/capture/child_process_linux.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace latscope {

Result<void> ChildProcess::start(const std::vector<std::string>& arguments, const std::vector<std::string_view>& unset,
                                 UniqueFd& socket) {
    std::array sockets{-1, -1};
    std::array pipe{-1, -1};
    const bool connected = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                           ::pipe2(pipe.data(), O_CLOEXEC | O_NONBLOCK) == 0;
    socket = UniqueFd(sockets[0]);
    errors_ = UniqueFd(pipe[0]);
    const UniqueFd farEnd(sockets[1]);
    const UniqueFd farErrors(pipe[1]);
    if (!connected)
        return systemFailure("cannot make a socket for the helper");

    std::vector<char*> argv;
    argv.reserve(arguments.size() + 1);
    for (const auto& argument : arguments)
        argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    std::vector<char*> environment;
    for (char** variable = environ; *variable != nullptr; ++variable)
        if (const std::string_view entry = *variable; std::ranges::count(unset, entry.substr(0, entry.find('='))) == 0)
            environment.push_back(*variable);
    environment.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, farEnd.get(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, farEnd.get(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, farErrors.get(), STDERR_FILENO);
    pid_t pid = -1;
    const int error = ::posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0)
        return systemFailure(fmt::format("cannot start {}", arguments.front()));
    pid_ = pid;
    return {};
}

void ChildProcess::terminate() const {
    if (pid_ > 0)
        ::kill(pid_, SIGTERM);
}

const ChildProcess::Ending& ChildProcess::reap() {
    if (pid_ <= 0)
        return ending_;
    // Its standard error closes when it ends, which gives us something to wait on with a time limit.
    constexpr int patienceMilliseconds = 1000;
    constexpr std::size_t mostErrorText = 64 << 10;
    std::array<char, 4096> chunk{};
    bool closed = false;
    for (pollfd watched{errors_.get(), POLLIN, 0};
         !closed && ending_.errors.size() < mostErrorText && ::poll(&watched, 1, patienceMilliseconds) != 0;) {
        const auto count = ::read(errors_.get(), chunk.data(), chunk.size());
        ending_.errors.append(chunk.data(), std::size_t(std::max<ssize_t>(count, 0)));
        closed = count == 0;
    }
    // A helper that is still root cannot be signalled. It ends once it reads the closed socket, so do not wait.
    const bool ends = closed || ::kill(pid_, SIGKILL) == 0;
    int status = 0;
    if (TEMP_FAILURE_RETRY(::waitpid(pid_, &status, ends ? 0 : WNOHANG)) == pid_) {
        ending_.exitStatus = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        ending_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    }
    pid_ = -1;
    return ending_;
}

} // namespace latscope
