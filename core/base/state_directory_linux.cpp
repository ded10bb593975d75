#include "core/base/state_directory.h"

#include <cstdlib>

namespace latscope {

Path stateDirectory() {
    if (const char* state = std::getenv("XDG_STATE_HOME"); state != nullptr && *state == '/')
        return Path(state) / "latscope";
    if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/')
        return Path(home) / ".local/state/latscope";
    return {};
}

} // namespace latscope
