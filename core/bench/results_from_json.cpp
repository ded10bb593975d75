#include "core/base/json.h"
#include "core/base/text.h"
#include "core/bench/results.h"

namespace latscope {
namespace {

constexpr std::size_t mostPoints = 1024;
constexpr std::size_t mostNodes = 1024;
constexpr std::size_t mostEntries = 16;
constexpr std::size_t longestName = 16;
constexpr std::size_t longestSentence = 1000;

void demand(bool holds, const char* fault) {
    if (!holds)
        throw std::invalid_argument(fault);
}

double numberIn(const Json& json, double least, double most) {
    const auto value = json.get<double>();
    demand(value >= least && value <= most, "a number is out of range");
    return value;
}

std::uint64_t readBytes(const Json& json) {
    return std::uint64_t(numberIn(json, 1, 0x1p50));
}

std::optional<std::uint64_t> readOptionalBytes(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(readBytes(json));
}

template <class Id>
Id readId(const Json& json) {
    return Id(std::uint32_t(numberIn(json, 0, maxCpus)));
}

std::string readText(const Json& json, std::size_t longest) {
    const auto& text = json.get_ref<const std::string&>();
    demand(text.size() <= longest, "a text is too long");
    return printable(text);
}

std::string readSentence(const Json& json) {
    return readText(json, longestSentence);
}

template <class Read>
auto readList(const Json& json, std::size_t most, Read read) {
    demand(json.is_array() && json.size() <= most, "a list is missing or too long");
    std::vector<decltype(read(json))> list;
    for (const Json& entry : json)
        list.push_back(read(entry));
    return list;
}

Estimate estimateFrom(const Json& value, const Json& low, const Json& high) {
    const double least = numberIn(low, 1e-6, 1e9);
    const double most = numberIn(high, least, 1e9);
    return {numberIn(value, least, most), least, most};
}

Estimate readEstimate(const Json& json, const std::string& key) {
    return estimateFrom(json.at(key), json.at(key + "_low"), json.at(key + "_high"));
}

std::optional<Estimate> readOptionalEstimate(const Json& json, const std::string& key) {
    return json.at(key).is_null() ? std::nullopt : std::optional(readEstimate(json, key));
}

Conditions readConditions(const Json& json) {
    return {.time = WallTime(std::chrono::milliseconds(std::int64_t(numberIn(json.at("unix_time_ms"), 0, 9e12)))),
            .took = std::chrono::round<Duration>(std::chrono::duration<double>(numberIn(json.at("took_s"), 0, 1e6))),
            .pageBytes = readOptionalBytes(json.at("page_bytes")),
            .method = readSentence(json.at("method")),
            .notes = readList(json.at("notes"), mostEntries, readSentence),
            .warnings = readList(json.at("warnings"), mostEntries, readSentence)};
}

LadderLevel readLevel(const Json& json) {
    return {readText(json.at("name"), longestName), readBytes(json.at("from_bytes")), readBytes(json.at("bytes")),
            readEstimate(json, "latency_ns"), readOptionalBytes(json.at("reported_bytes"))};
}

LadderCurve readLadderCurve(const Json& json) {
    const auto readPoint = [](const Json& point) {
        return LadderPoint{readBytes(point.at("bytes")), readEstimate(point, "latency_ns")};
    };
    LadderCurve curve{json.at("core_kind").get<CoreKind>(), readId<CpuId>(json.at("cpu")),
                      readList(json.at("points"), mostPoints, readPoint),
                      readList(json.at("levels"), mostEntries, readLevel)};
    demand(!curve.points.empty() && std::ranges::is_sorted(curve.points, {}, &LadderPoint::bytes) &&
               std::ranges::is_sorted(curve.levels, {}, &LadderLevel::bytes),
           "a ladder's sizes do not rise");
    return curve;
}

Ladder readLadder(const Json& json) {
    Ladder ladder{readConditions(json), readList(json.at("other_curves"), mostEntries, readLadderCurve)};
    ladder.curves.insert(ladder.curves.begin(), readLadderCurve(json));
    return ladder;
}

NumaPath readNumaPath(const Json& json) {
    return {readId<NodeId>(json.at("cpu_node")),
            readId<NodeId>(json.at("memory_node")),
            readOptionalEstimate(json, "latency_ns"),
            readOptionalEstimate(json, "read_gbps"),
            readId<std::uint32_t>(json.at("threads")),
            json.at("verified").get<bool>(),
            json.contains("reason") ? readSentence(json.at("reason")) : ""};
}

NumaMatrix readNuma(const Json& json) {
    NumaMatrix matrix{readConditions(json), readList(json.at("cpu_nodes"), mostNodes, readId<NodeId>),
                      readList(json.at("memory_nodes"), mostNodes, readId<NodeId>),
                      readList(json.at("paths"), mostNodes * mostNodes, readNumaPath)};
    const auto columns = matrix.memoryNodes.size();
    demand(!matrix.paths.empty() && matrix.paths.size() == matrix.cpuNodes.size() * columns,
           "the NUMA paths do not fill their matrix");
    for (std::size_t i = 0; i < matrix.paths.size(); ++i)
        demand(matrix.paths[i].cpuNode == matrix.cpuNodes[i / columns] &&
                   matrix.paths[i].memoryNode == matrix.memoryNodes[i % columns],
               "the NUMA paths are out of order");
    return matrix;
}

CoreToCore readCoreToCore(const Json& json) {
    CoreToCore matrix{readConditions(json), readList(json.at("cpus"), maxCoreToCoreCpus, readId<CpuId>)};
    const Json& values = json.at("latency_ns");
    const Json& lows = json.at("latency_ns_low");
    const Json& highs = json.at("latency_ns_high");
    for (std::size_t row = 1; row < matrix.cpus.size(); ++row)
        for (std::size_t column = 0; column < row; ++column) {
            auto& pair = matrix.oneWayNs.emplace_back();
            if (const Json& value = values.at(row).at(column); !value.is_null())
                pair = estimateFrom(value, lows.at(row).at(column), highs.at(row).at(column));
        }
    return matrix;
}

LoadedCurve readLoadedCurve(const Json& json) {
    const auto readPoint = [](const Json& point) {
        return LoadPoint{readEstimate(point, "gbps"), readEstimate(point, "latency_ns")};
    };
    return {json.at("traffic").get<Traffic>(), readList(json.at("points"), mostPoints, readPoint),
            readEstimate(json, "peak_gbps")};
}

LoadedLatency readLoaded(const Json& json) {
    return {readConditions(json), readId<std::uint32_t>(json.at("threads")), readText(json.at("vectors"), longestName),
            readList(json.at("curves"), allOf<Traffic>().size(), readLoadedCurve)};
}

BenchResults readResults(const Json& json) {
    const auto member = [&](Benchmark benchmark, auto read) {
        const auto found = json.find(nameOf(benchmark));
        return found == json.end() ? std::nullopt : std::optional(read(*found));
    };
    BenchResults results{json.at("machine").get<Machine>(), member(Benchmark::Ladder, readLadder),
                         member(Benchmark::Numa, readNuma), member(Benchmark::CoreToCore, readCoreToCore),
                         member(Benchmark::Loaded, readLoaded)};
    results.machine.model.name = printable(results.machine.model.name.substr(0, longestSentence));
    for (MemoryNode& node : results.machine.nodes)
        node.kind = printable(node.kind.substr(0, longestName));
    if (results.coreToCore) {
        auto unseen = results.machine.online();
        for (const CpuId cpu : results.coreToCore->cpus)
            demand(unseen.erase(cpu) == 1, "the core-to-core matrix repeats a CPU, or has one that its machine lacks");
    }
    return results;
}

} // namespace

Result<BenchResults> benchResultsFromJson(std::string_view text) {
    if (text.size() > maxBenchResultsBytes)
        return failure("the benchmark record is past the limit of {} MiB", maxBenchResultsBytes >> 20);
    return catchJsonErrors("the benchmark record", [&] { return readResults(parseJson(text)); });
}

} // namespace latscope
