#pragma once

#include "tests/generate/generator.h"

namespace latscope::test {

/// What the events of a Cascade Lake count.
enum class Quantity : std::uint8_t {
    Nothing,
    // Of a CPU.
    Tsc,
    Cycles,
    ReferenceCycles,
    Instructions,
    L1Hits,
    L1Misses,
    BufferHits,
    AnyL1Misses,
    L2Hits,
    L2Misses,
    L3Hits,
    L3Misses,
    MissOccupancy,
    MissCycles,
    StallCycles,
    WalkCycles,
    Switches,
    Migrations,
    Faults,
    MajorFaults,
    // Of a socket, shared among its channels or slices.
    Reads,
    Writes,
    ReadOccupancy,
    WriteOccupancy,
    PmmReads,
    PmmWrites,
    PmmReadOccupancy,
    PmmWriteOccupancy,
    LlcMisses,
    LlcOccupancy,
    LocalMisses,
    LocalOccupancy,
    RemoteMisses,
    RemoteOccupancy,
    DeviceReads,
    DeviceWrites,
    MmioReads,
    MmioWrites,
    // Of a socket, the same at each channel or slice.
    DramTicks,
    UncoreTicks,
};

/// Events each nanosecond.
class Rates {
public:
    double& operator[](Quantity quantity) { return values_[raw(quantity)]; }
    double operator[](Quantity quantity) const { return values_[raw(quantity)]; }

private:
    std::array<double, raw(Quantity::UncoreTicks) + 1> values_{};
};

inline constexpr double syntheticReferenceGhz = 2.5;

/// SplitMix64, which unlike the standard distributions gives the same numbers everywhere.
class Noise {
public:
    explicit Noise(std::uint64_t seed) : state_(seed) {}

    /// From 0 up to 1.
    double uniform() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return double((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
    }
    /// A factor within `spread` of 1, and mostly nearer.
    double around1(double spread) { return 1 + spread * (uniform() - uniform()); }

private:
    std::uint64_t state_;
};

/// Teams of neighbouring CPUs that each move through jobs of their own, and slow each other by sharing memory.
class Workload {
public:
    Workload(const Machine& machine, const Synthetic& synthetic);

    /// Works out the rates from `start` to `end`.
    void advance(Duration start, Duration end);

    [[nodiscard]] const Rates& ofCpu(CpuId cpu) const { return cpus_[raw(cpu)].rates; }
    [[nodiscard]] const Rates& ofSocket(SocketId socket) const { return sockets_[raw(socket)].rates; }

    /// The job that the first team began in the last advance(), if it began one.
    [[nodiscard]] std::string_view begunJob() const { return begunJob_; }

    struct Job;

private:
    struct Team {
        const Job* job = nullptr;
        Duration since{};
        Duration until{};
        double wave = 1; ///< a slow swing that its CPUs share
    };
    struct CpuState {
        std::size_t team = 0;
        std::size_t socket = 0;
        double bias = 1;
        double drift = 1;
        Duration lag{}; ///< it joins each job this late
        Rates rates;
    };
    struct SocketState {
        double cpus = 0;
        double readLines = 0; ///< asked for, each nanosecond
        double writtenLines = 0;
        double demandLines = 0;
        double dramNanoseconds = 85;
        Rates rates;
    };

    void advanceTeam(Team& team, Duration now);
    void runCpu(CpuState& cpu, const Job& job, double wave);
    void runSocket(SocketState& socket);

    Synthetic synthetic_;
    Noise noise_;
    std::vector<Team> teams_;
    std::vector<CpuState> cpus_;
    std::vector<SocketState> sockets_;
    std::string_view begunJob_;
};

} // namespace latscope::test
