#pragma once

// ETW's documented structures on 64-bit Windows, restated so that they are decoded and tested on any system.
// trace_host_windows.cpp checks them against the system's headers.

#include <array>
#include <cstdint>

namespace latscope::etw {

struct Guid {
    std::uint32_t data1 = 0;
    std::uint16_t data2 = 0;
    std::uint16_t data3 = 0;
    std::array<std::uint8_t, 8> data4{};

    bool operator==(const Guid&) const = default;
};

inline constexpr Guid threadEvents{0x3d6fa8d1, 0xfe05, 0x11d0, {0x9d, 0xda, 0x00, 0xc0, 0x4f, 0xd7, 0xba, 0x7c}};
inline constexpr std::uint8_t contextSwitchOpcode = 36;
/// RT_LostEvent: events, a buffer or the backing file never reached us.
inline constexpr Guid lostEvents{0x6a399ae0, 0x4bc6, 0x4de9, {0x87, 0x0b, 0x36, 0x57, 0xf8, 0x94, 0x7e, 0x7e}};

inline constexpr std::uint16_t wideProcessorIndexFlag = 0x0200;
inline constexpr std::uint16_t counterItemType = 8;

/// PROFILE_SOURCE_INFO, up to its name.
struct SourceHeader {
    std::uint32_t nextOffset; ///< 0 in the last
    std::uint32_t source;
    std::uint32_t minInterval;
    std::uint32_t maxInterval;
    std::uint64_t reserved;
};

/// EVENT_HEADER_EXTENDED_DATA_ITEM
struct ExtendedItem {
    std::uint16_t reserved;
    std::uint16_t type;
    std::uint16_t linkage;
    std::uint16_t bytes;
    const void* data;
};

/// EVENT_RECORD
struct RecordLayout {
    std::uint16_t size;
    std::uint16_t headerType;
    std::uint16_t flags;
    std::uint16_t property;
    std::uint32_t thread;
    std::uint32_t process;
    std::int64_t timestamp;
    Guid provider;
    std::array<std::uint8_t, 5> idToLevel;
    std::uint8_t opcode;
    std::uint16_t task;
    std::uint64_t keyword;
    std::uint64_t processorTime;
    Guid activity;
    std::uint16_t processor; ///< only its low byte, unless wideProcessorIndexFlag is set
    std::uint16_t logger;
    std::uint16_t itemCount;
    std::uint16_t payloadBytes;
    const ExtendedItem* items;
    const void* payload;
    void* context;
};

} // namespace latscope::etw
