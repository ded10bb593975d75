#pragma once

#include "core/base/result.h"

#include <vector>

namespace latscope {

/// The inverse of commandLineOf(): quotes and backslashes work as in a POSIX shell, and nothing is expanded.
/// A pipe or a redirection is refused, since the program would take it for an argument.
Result<std::vector<std::string>> splitCommandLine(std::string_view line);

} // namespace latscope
