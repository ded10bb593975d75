#pragma once

#include "core/base/time.h"
#include "core/machine/machine.h"

#include <span>

namespace latscope {

enum class Benchmark : std::uint8_t { Ladder, Numa, CoreToCore, Loaded };
constexpr auto namesOf(Benchmark) {
    return names("ladder", "numa", "c2c", "loaded");
}
std::string_view titleOf(Benchmark benchmark);

/// The median of repeated samples, with their quartiles as its spread. All three are positive.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;

    bool operator==(const Estimate&) const = default;
};

/// How and when a benchmark ran. Its texts are whole sentences.
struct Conditions {
    WallTime time;
    Duration took{};
    std::optional<std::uint64_t> pageBytes; ///< of the memory that was timed
    std::string method;
    std::vector<std::string> notes;    ///< what does not apply to this machine
    std::vector<std::string> warnings; ///< why the figures may be off

    bool operator==(const Conditions&) const = default;
};

struct LadderPoint {
    std::uint64_t bytes = 0;
    Estimate latencyNs;

    bool operator==(const LadderPoint&) const = default;
};

/// A plateau of the ladder.
struct LadderLevel {
    std::string name;            ///< "L1", "L2", "L3", "L4" or "DRAM"
    std::uint64_t fromBytes = 0; ///< where the plateau starts
    std::uint64_t bytes = 0;     ///< the largest working set of which this level serves two loads in three
    Estimate latencyNs;
    std::optional<std::uint64_t> reportedBytes; ///< the cache's size according to the operating system

    bool operator==(const LadderLevel&) const = default;
};

struct LadderCurve {
    CoreKind kind = CoreKind::Uniform;
    CpuId cpu{};
    std::vector<LadderPoint> points; ///< at least one, by rising size
    std::vector<LadderLevel> levels; ///< by rising size

    bool operator==(const LadderCurve&) const = default;
};

struct Ladder {
    Conditions conditions;
    std::vector<LadderCurve> curves; ///< one for each kind of core, the fastest first; at least one

    bool operator==(const Ladder&) const = default;
};

/// From the CPUs of one node to the memory of another.
struct NumaPath {
    NodeId cpuNode{};
    NodeId memoryNode{};
    std::optional<Estimate> latencyNs;
    std::optional<Estimate> readGbps;
    std::uint32_t threads = 0; ///< that read at once for `readGbps`
    bool verified = false;     ///< the kernel confirmed that every page is on `memoryNode`
    std::string reason;        ///< why a value is absent

    bool operator==(const NumaPath&) const = default;
};

struct NumaMatrix {
    Conditions conditions;
    std::vector<NodeId> cpuNodes;
    std::vector<NodeId> memoryNodes;
    std::vector<NumaPath> paths; ///< a row for each of `cpuNodes`

    [[nodiscard]] const NumaPath& at(std::size_t row, std::size_t column) const {
        return paths.at(row * memoryNodes.size() + column);
    }
    bool operator==(const NumaMatrix&) const = default;
};

inline constexpr std::size_t maxCoreToCoreCpus = 1024;

struct CoreToCore {
    Conditions conditions;
    std::vector<CpuId> cpus;                       ///< in topology order; none if there is no pair
    std::vector<std::optional<Estimate>> oneWayNs; ///< by pairIndex(); absent if the two never ran at once

    static constexpr std::size_t pairCount(std::size_t cpus) { return cpus * (cpus - 1) / 2; }
    /// Takes two different positions in `cpus`, in either order.
    static constexpr std::size_t pairIndex(std::size_t a, std::size_t b) {
        return pairCount(std::max(a, b)) + std::min(a, b);
    }
    [[nodiscard]] std::optional<Estimate> between(std::size_t a, std::size_t b) const {
        return a == b ? std::nullopt : oneWayNs.at(pairIndex(a, b));
    }
    bool operator==(const CoreToCore&) const = default;
};

enum class Traffic : std::uint8_t { Read, Mixed };
constexpr auto namesOf(Traffic) {
    return names("read", "mixed");
}
std::string_view titleOf(Traffic traffic);

struct LoadPoint {
    Estimate gbps; ///< reads and writes of the whole machine, as its memory controllers would count them
    Estimate latencyNs;

    bool operator==(const LoadPoint&) const = default;
};

struct LoadedCurve {
    Traffic traffic = Traffic::Read;
    std::vector<LoadPoint> points; ///< by rising load, from none
    Estimate peakGbps;             ///< with the CPU that timed the latency making load too

    bool operator==(const LoadedCurve&) const = default;
};

struct LoadedLatency {
    Conditions conditions;
    std::uint32_t threads = 0; ///< that made load at the peak
    std::string vectors;       ///< the instruction set of the load, such as "AVX2"
    std::vector<LoadedCurve> curves;

    bool operator==(const LoadedLatency&) const = default;
};

/// What the benchmarks found about one machine.
struct BenchResults {
    Machine machine;
    std::optional<Ladder> ladder;
    std::optional<NumaMatrix> numa;
    std::optional<CoreToCore> coreToCore;
    std::optional<LoadedLatency> loaded;

    /// Calls `use` with the optional member for that benchmark.
    template <class Use>
    auto visit(Benchmark benchmark, Use use) const {
        switch (benchmark) {
        case Benchmark::Ladder: return use(ladder);
        case Benchmark::Numa: return use(numa);
        case Benchmark::CoreToCore: return use(coreToCore);
        case Benchmark::Loaded: break;
        }
        return use(loaded);
    }

    /// These results without those of the other benchmarks.
    [[nodiscard]] BenchResults only(Benchmark benchmark) const;

    /// Null if that benchmark has not run.
    [[nodiscard]] const Conditions* conditionsOf(Benchmark benchmark) const;
    [[nodiscard]] bool empty() const { return !ladder && !numa && !coreToCore && !loaded; }

    /// The plateaus of the fastest kind of core, to mark on a latency scale. None without a ladder.
    [[nodiscard]] std::span<const LadderLevel> levels() const;

    /// The most bandwidth that `loaded` drew from all sockets together. Under a cpuset, or in a small guest, the
    /// memory can give more: see LoadedLatency::threads. Nothing if that run had warnings, as it is then no yardstick.
    [[nodiscard]] std::optional<double> peakGbps() const;

    /// Takes the machine and results of `newer`, and keeps those results that it lacks.
    void update(const BenchResults& newer);

    bool operator==(const BenchResults&) const = default;
};

inline constexpr std::size_t maxBenchResultsBytes = 32 << 20;

/// What `bench all --format json` prints, and what recordings store. Figures are rounded to five digits.
std::string benchResultsToJson(const BenchResults& results);

/// The member of that document for one benchmark, which must have run.
std::string benchmarkToJson(const BenchResults& results, Benchmark benchmark);

/// Safe on untrusted text: what it returns keeps every promise made above, and its texts are printable.
Result<BenchResults> benchResultsFromJson(std::string_view text);

} // namespace latscope
