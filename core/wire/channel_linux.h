#pragma once

#include "core/base/unique_fd_linux.h"
#include "core/wire/channel.h"

namespace latscope {

struct Channel::Native {
    UniqueFd input;
    UniqueFd output; ///< unset where `input` is a socket that serves both ways
};

} // namespace latscope
