#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace latscope {

// An enum gets its public spellings from an overload `constexpr auto namesOf(Enum)` that lists them in order.

template <class Enum>
concept NamedEnum = requires(Enum value) {
    namesOf(value);
};

template <class... Texts>
constexpr auto names(Texts... texts) {
    return std::array<std::string_view, sizeof...(Texts)>{texts...};
}

template <NamedEnum Enum>
constexpr std::string_view nameOf(Enum value) {
    return namesOf(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr std::optional<Enum> fromName(std::string_view name) {
    const auto all = namesOf(Enum{});
    const auto found = std::find(all.begin(), all.end(), name);
    return found == all.end() ? std::nullopt : std::optional(static_cast<Enum>(found - all.begin()));
}

template <NamedEnum Enum>
constexpr auto allOf() {
    std::array<Enum, namesOf(Enum{}).size()> values{};
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<Enum>(i);
    return values;
}

} // namespace latscope
