#pragma once

#include "core/base/result.h"
#include "core/base/unique_fd_linux.h"

#include <sys/types.h>

#include <vector>

namespace latscope {

/// A program whose standard input and output are one socket, and whose standard error we keep.
class ChildProcess {
public:
    struct Ending {
        int exitStatus = -1; ///< -1 unless it exited by itself
        int signal = 0;
        std::string errors;
    };

    /// Gives `socket` our end. `unset` names variables that it must not inherit.
    Result<void> start(const std::vector<std::string>& arguments, const std::vector<std::string_view>& unset,
                       UniqueFd& socket);
    ~ChildProcess() { reap(); }

    /// Waits briefly for it to end, then ends it.
    const Ending& reap();
    void terminate() const;

private:
    pid_t pid_ = -1;
    UniqueFd errors_;
    Ending ending_;
};

} // namespace latscope
