#include "core/base/files.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace latscope {

Path toPath(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string toText(const Path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

std::optional<std::string> readSmallFile(const Path& path) {
    constexpr std::size_t limit = 1 << 20;
    std::ifstream file(path, std::ios::binary);
    if (!file)
        return std::nullopt;
    std::string content;
    std::array<char, 4096> chunk;
    while (file && content.size() < limit) {
        file.read(chunk.data(), chunk.size());
        content.append(chunk.data(), std::size_t(file.gcount()));
    }
    if (file.bad())
        return std::nullopt;
    return std::string(trim(content));
}

std::optional<std::uint64_t> readNumberFile(const Path& path) {
    return parseUnsigned(readSmallFile(path).value_or(""));
}

std::vector<std::string> listDirectory(const Path& path) {
    std::vector<std::string> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
        entries.push_back(toText(entry->path().filename()));
    std::ranges::sort(entries);
    return entries;
}

} // namespace latscope
