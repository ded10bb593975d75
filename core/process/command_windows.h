#pragma once

#include <span>
#include <string>

namespace latscope {

/// The command line that the C library of a Windows program splits back into these words.
std::string joinCommandLine(std::span<const std::string> words);

} // namespace latscope
