#include "core/bench/host.h"

#include <cstdlib>

namespace latscope {

std::string hostIdentity() {
    // Clones of one disk image often share the id, and many hosts are called localhost.
    return readSmallFile("/etc/machine-id").value_or("") + readSmallFile("/proc/sys/kernel/hostname").value_or("");
}

Result<Path> keptResultsDirectory() {
    if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
        return Path(state) / "latscope";
    if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/')
        return Path(home) / ".local/state/latscope";
    return failure("there is nowhere to keep results: set HOME or XDG_STATE_HOME");
}

} // namespace latscope
