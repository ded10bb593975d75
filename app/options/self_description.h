#pragma once

#include "app/options/command_line.h"

namespace latscope {

/// Answers the two requests that packaging makes of every command line, and nothing for other words:
/// `--manual` gives its section of the manual page, and `--complete PREVIOUS_WORD` what may follow, a word a line.
std::optional<std::string> describeUsage(const Usage& usage, std::string_view invocation,
                                         std::span<const std::string> words);

} // namespace latscope
