#pragma once

#include <array>
#include <cstdint>
#include <variant>

namespace latscope::etw {

/// The most sources that one trace can carry.
inline constexpr std::size_t maxTraceSources = 8;
using Counts = std::array<std::uint64_t, maxTraceSources>;

/// A reading of the trace's own clock.
enum class Ticks : std::int64_t {};

/// One CPU's running totals at a context switch, in the order that the sources were asked for.
struct SwitchRecord {
    std::uint32_t processor = 0; ///< its place among the online CPUs
    Ticks time{};
    Counts totals{};

    bool operator==(const SwitchRecord&) const = default;
};

struct LossRecord {};

/// Reads an EVENT_RECORD. Nothing for other events, and for a switch that lacks any of the `sources` counts.
std::variant<std::monostate, SwitchRecord, LossRecord> decodeRecord(const void* eventRecord, std::size_t sources);

} // namespace latscope::etw
