#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace latscope {

static_assert(std::endian::native == std::endian::little, "frames are copied to and from memory as they are");

template <class... Numbers>
void appendBytes(std::string& out, Numbers... numbers) {
    (out.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

/// Reads the numbers from the front of `bytes` and removes them. False if it is too short.
template <class... Numbers>
[[nodiscard]] bool takeBytes(std::string_view& bytes, Numbers&... numbers) {
    if (bytes.size() < (sizeof numbers + ...))
        return false;
    ((std::memcpy(&numbers, bytes.data(), sizeof numbers), bytes.remove_prefix(sizeof numbers)), ...);
    return true;
}

} // namespace latscope
