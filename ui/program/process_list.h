#pragma once

#include "core/base/ids.h"
#include "core/base/result.h"
#include "core/base/time.h"

#include <vector>

namespace latscope {

struct ListedProcess {
    ProcessId id{};
    std::string name; ///< this and the command are whatever the process chose
    std::string command;
    Duration cpuTime{}; ///< since it started
};

/// The user's own processes, apart from this one.
Result<std::vector<ListedProcess>> listOwnProcesses();

} // namespace latscope
