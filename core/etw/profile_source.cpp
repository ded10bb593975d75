#include "core/etw/profile_source.h"

#include "core/base/text.h"
#include "core/etw/layout.h"

#include <cstring>

namespace latscope::etw {
namespace {

/// The names that we look for are ASCII, so any other character need only keep a name from matching.
std::optional<std::string> terminatedName(std::span<const std::byte> utf16) {
    std::string name;
    for (char16_t unit = 0; utf16.size() >= sizeof unit; utf16 = utf16.subspan(sizeof unit)) {
        std::memcpy(&unit, utf16.data(), sizeof unit);
        if (unit == 0)
            return name;
        name += unit >= u' ' && unit <= u'~' ? char(unit) : '?';
    }
    return std::nullopt;
}

} // namespace

const ProfileSource* SourceList::find(std::string_view name) const {
    const auto wanted = toLower(name);
    const auto found = std::ranges::find_if(sources, [&](const ProfileSource& source) {
        return source.name.size() == wanted.size() && toLower(source.name) == wanted;
    });
    return found == sources.end() ? nullptr : &*found;
}

bool SourceList::hasCounters() const {
    return std::ranges::any_of(sources, [](const ProfileSource& source) { return !source.name.starts_with("Timer"); });
}

Result<std::vector<ProfileSource>> decodeProfileSources(std::span<const std::byte> bytes) {
    std::vector<ProfileSource> sources;
    while (!bytes.empty()) {
        SourceHeader header;
        if (bytes.size() < sizeof header || sources.size() == maxProfileSources)
            return failure("the list of profile sources is cut short, or has more than {}", maxProfileSources);
        std::memcpy(&header, bytes.data(), sizeof header);
        const std::size_t size = header.nextOffset == 0 ? bytes.size() : header.nextOffset;
        const bool fits = size >= sizeof header && size <= bytes.size();
        auto name = fits ? terminatedName(bytes.first(size).subspan(sizeof header)) : std::nullopt;
        if (!name)
            return failure("profile source {} runs past its record", header.source);
        sources.push_back({SourceId(header.source), std::move(*name)});
        bytes = bytes.subspan(size);
    }
    return sources;
}

} // namespace latscope::etw
