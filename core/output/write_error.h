#pragma once

#include <system_error>

namespace latscope {

/// Why the C library's last call on a stream failed. A reader that has gone gives std::errc::broken_pipe.
std::error_code lastStdioError();

} // namespace latscope
