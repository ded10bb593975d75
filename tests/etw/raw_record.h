#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace latscope::test {

using GuidBytes = std::array<std::uint8_t, 16>;

// As they lie in memory: {3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c} and {6a399ae0-4bc6-4de9-870b-3657f8947e7e}.
inline constexpr GuidBytes threadProvider{0xd1, 0xa8, 0x6f, 0x3d, 0x05, 0xfe, 0xd0, 0x11,
                                          0x9d, 0xda, 0x00, 0xc0, 0x4f, 0xd7, 0xba, 0x7c};
inline constexpr GuidBytes lossProvider{0xe0, 0x9a, 0x39, 0x6a, 0xc6, 0x4b, 0xe9, 0x4d,
                                        0x87, 0x0b, 0x36, 0x57, 0xf8, 0x94, 0x7e, 0x7e};

/// An EVENT_RECORD, written at the byte offsets that its documentation gives and without the decoder's structures.
struct RawRecord {
    GuidBytes provider = threadProvider;
    std::uint8_t opcode = 36;
    std::uint16_t flags = 0x0201; ///< a 16-bit processor index, and extended items
    std::uint16_t processor = 0;
    std::int64_t time = 0;
    std::vector<std::uint64_t> totals;
    bool stackFirst = false; ///< another kind of item, of the same size, stands before the counts

    template <class Handler>
    auto deliverTo(Handler handler) const {
        const std::vector<std::uint64_t> stack(totals.size(), 0xdead);
        std::array<std::byte, 32> items{};
        std::uint16_t itemCount = 0;
        const auto addItem = [&](std::uint16_t type, const std::vector<std::uint64_t>& words) {
            std::byte* item = &items.at(std::size_t{16} * itemCount++);
            put(item + 2, type);
            put(item + 6, std::uint16_t(8 * words.size()));
            put(item + 8, reinterpret_cast<std::uintptr_t>(words.data()));
        };
        if (stackFirst)
            addItem(6, stack);
        if (!totals.empty())
            addItem(8, totals);

        std::array<std::byte, 112> record{};
        put(&record[4], flags);
        put(&record[16], time);
        put(&record[24], provider);
        put(&record[45], opcode);
        put(&record[80], processor);
        put(&record[84], itemCount);
        put(&record[88], reinterpret_cast<std::uintptr_t>(items.data()));
        return handler(record.data());
    }

    template <class Value>
    static void put(std::byte* place, const Value& value) {
        std::memcpy(place, &value, sizeof value);
    }
};

} // namespace latscope::test
