#pragma once

#include "core/base/files.h"

namespace latscope {

/// Where this user's latscope keeps things between runs. Empty if the user has no home.
Path stateDirectory();

} // namespace latscope
