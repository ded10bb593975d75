#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace latscope {

using Path = std::filesystem::path;

// All text in latscope is UTF-8, on Windows too.
Path toPath(std::string_view text);
std::string toText(const Path& path);

/// The trimmed start, up to 1 MiB, of a file such as those of sysfs and procfs. Nothing if it cannot be read.
std::optional<std::string> readSmallFile(const Path& path);
std::optional<std::uint64_t> readNumberFile(const Path& path);

/// The sorted names in a directory; none if it cannot be read.
std::vector<std::string> listDirectory(const Path& path);

} // namespace latscope
