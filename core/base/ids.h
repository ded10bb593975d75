#pragma once

#include <cstdint>
#include <type_traits>

namespace latscope {

// The operating system's numbers, which may be sparse.
enum class CpuId : std::uint32_t {};
enum class SocketId : std::uint32_t {};
enum class NodeId : std::uint32_t {};
enum class ProcessId : std::uint32_t {};

/// Counts the plans of one capture, from 1.
enum class PlanId : std::uint32_t {};

template <class Enum>
constexpr auto raw(Enum value) {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// Twice the most that Linux can be built for. Larger ids are refused wherever they are read.
inline constexpr std::uint32_t maxCpus = 16384;

} // namespace latscope
