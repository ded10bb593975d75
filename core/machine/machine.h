#pragma once

#include "core/base/cpu_set.h"
#include "core/base/files.h"
#include "core/base/names.h"

#include <nlohmann/json_fwd.hpp>

#include <vector>

namespace latscope {

enum class CoreKind : std::uint8_t { Uniform, Performance, Efficiency };
constexpr auto namesOf(CoreKind) {
    return names("uniform", "performance", "efficiency");
}

struct CpuModel {
    std::string vendor; ///< "GenuineIntel", "AuthenticAMD", or Arm's implementer code such as "0x41"
    std::string name;
    std::uint32_t family = 0;
    std::uint32_t model = 0; ///< the part number on Arm
    std::uint32_t stepping = 0;

    bool operator==(const CpuModel&) const = default;
};

/// An online logical CPU.
struct Cpu {
    CpuId id{};
    SocketId socket{};
    NodeId node{};
    std::uint32_t l3 = 0;     ///< numbered across the machine; a socket with no L3 is one group
    std::uint32_t core = 0;   ///< numbered across the machine, since the kernel's core ids repeat
    std::uint32_t thread = 0; ///< among its core's online threads
    CoreKind kind = CoreKind::Uniform;
    bool allowed = true;                                 ///< inside our cpuset
    std::uint64_t l1Bytes = 0, l2Bytes = 0, l3Bytes = 0; ///< data caches; 0 where none is reported

    bool operator==(const Cpu&) const = default;
};

struct MemoryNode {
    NodeId id{};
    std::uint64_t bytes = 0;
    std::string kind; ///< "DRAM", "HBM", "NVM" and so on, where known
    bool hasCpus = true;
    bool allowed = true;

    bool operator==(const MemoryNode&) const = default;
};

struct Machine {
    CpuModel model;
    std::string kernel;
    bool virtualized = false;
    bool socketsKnown = true; ///< if not, every CPU is in socket 0
    std::vector<Cpu> cpus;    ///< in topology order: socket, L3 group, core, thread
    CpuSet offline;
    std::vector<MemoryNode> nodes;

    [[nodiscard]] CpuSet online() const;
    [[nodiscard]] std::vector<SocketId> sockets() const;
    [[nodiscard]] std::size_t coreCount() const;
    [[nodiscard]] bool hasSmt() const { return coreCount() < cpus.size(); }
    /// A linear search; null if the CPU is not online.
    [[nodiscard]] const Cpu* find(CpuId id) const;
    /// "AMD EPYC 7763, 2 sockets, 256 CPUs"
    [[nodiscard]] std::string summary() const;

    bool operator==(const Machine&) const = default;
};

/// Describes the running machine, or the one whose sys/ and proc/ lie under `sysroot`.
Result<Machine> discoverMachine(const Path& sysroot = {});

void to_json(nlohmann::json& json, const Machine& machine);
/// Throws on malformed input; see catchJsonErrors().
void from_json(const nlohmann::json& json, Machine& machine);

} // namespace latscope
