#pragma once

#include "core/base/names.h"
#include "core/base/result.h"

#include <span>
#include <vector>

namespace latscope::etw {

/// Only good on the machine that listed it: 25 is core cycles on Intel, and floating-point operations on AMD.
enum class SourceId : std::uint32_t {};

/// Something that Windows can count.
struct ProfileSource {
    SourceId id{};
    std::string name;

    bool operator==(const ProfileSource&) const = default;
};

enum class Listing : std::uint8_t { Given, Denied, Unavailable };
constexpr auto namesOf(Listing) {
    return names("given", "denied", "unavailable");
}

struct SourceList {
    Listing listing = Listing::Given;
    std::vector<ProfileSource> sources;

    /// In any letter case; null if it is not listed.
    [[nodiscard]] const ProfileSource* find(std::string_view name) const;
    /// Whether there is more than the timer, which Windows lists everywhere.
    [[nodiscard]] bool hasCounters() const;

    bool operator==(const SourceList&) const = default;
};

inline constexpr std::size_t maxProfileSources = 8192;

/// Reads the chain of PROFILE_SOURCE_INFO records that TraceQueryInformation() writes.
Result<std::vector<ProfileSource>> decodeProfileSources(std::span<const std::byte> bytes);

} // namespace latscope::etw
