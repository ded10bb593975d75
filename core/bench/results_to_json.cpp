#include "core/base/json.h"
#include "core/bench/results.h"

#include <cmath>

namespace latscope {
namespace {

double fiveDigits(double value) {
    const double scale = std::pow(10, std::max(0.0, 4 - std::floor(std::log10(value))));
    return std::round(value * scale) / scale;
}

/// An estimate is three members: KEY, KEY_low and KEY_high.
constexpr std::array<std::pair<const char*, double Estimate::*>, 3> estimateMembers{
    {{"", &Estimate::value}, {"_low", &Estimate::low}, {"_high", &Estimate::high}}};

Json partOf(const std::optional<Estimate>& estimate, double Estimate::*part) {
    return estimate ? Json(fiveDigits(*estimate.*part)) : Json();
}

Json with(Json object, const std::string& key, const std::optional<Estimate>& estimate) {
    for (const auto& [suffix, part] : estimateMembers)
        object[key + suffix] = partOf(estimate, part);
    return object;
}

Json describe(const Conditions& conditions) {
    return {{"time", formatWallTime(conditions.time)},
            {"unix_time_ms", conditions.time.time_since_epoch().count()},
            {"took_s", std::round(toSeconds(conditions.took) * 1e6) / 1e6},
            {"page_bytes", conditions.pageBytes},
            {"method", conditions.method},
            {"notes", conditions.notes},
            {"warnings", conditions.warnings}};
}

Json describe(const LadderCurve& curve) {
    Json json{{"core_kind", curve.kind}, {"cpu", curve.cpu}, {"points", Json::array()}, {"levels", Json::array()}};
    for (const LadderPoint& point : curve.points)
        json["points"].push_back(with({{"bytes", point.bytes}}, "latency_ns", point.latencyNs));
    for (const LadderLevel& level : curve.levels)
        json["levels"].push_back(with({{"name", level.name},
                                       {"from_bytes", level.fromBytes},
                                       {"bytes", level.bytes},
                                       {"reported_bytes", level.reportedBytes}},
                                      "latency_ns", level.latencyNs));
    return json;
}

Json describe(const Ladder& ladder) {
    Json json = describe(ladder.curves.at(0));
    json["other_curves"] = Json::array();
    for (const LadderCurve& curve : std::span(ladder.curves).subspan(1))
        json["other_curves"].push_back(describe(curve));
    return json;
}

Json describe(const NumaMatrix& matrix) {
    Json json{{"cpu_nodes", matrix.cpuNodes}, {"memory_nodes", matrix.memoryNodes}, {"paths", Json::array()}};
    for (const NumaPath& path : matrix.paths) {
        Json entry{{"cpu_node", path.cpuNode},
                   {"memory_node", path.memoryNode},
                   {"threads", path.threads},
                   {"verified", path.verified}};
        if (!path.reason.empty())
            entry["reason"] = path.reason;
        json["paths"].push_back(with(with(std::move(entry), "latency_ns", path.latencyNs), "read_gbps", path.readGbps));
    }
    return json;
}

Json describe(const CoreToCore& matrix) {
    Json json{{"cpus", matrix.cpus}};
    for (const auto& [suffix, part] : estimateMembers) {
        Json& rows = json[std::string("latency_ns") + suffix] = Json::array();
        for (std::size_t row = 0; row < matrix.cpus.size(); ++row)
            for (std::size_t column = 0; column < matrix.cpus.size(); ++column)
                rows[row].push_back(partOf(matrix.between(row, column), part));
    }
    return json;
}

Json describe(const LoadedLatency& loaded) {
    Json json{{"threads", loaded.threads}, {"vectors", loaded.vectors}, {"curves", Json::array()}};
    for (const LoadedCurve& curve : loaded.curves) {
        Json entry = with({{"traffic", curve.traffic}, {"points", Json::array()}}, "peak_gbps", curve.peakGbps);
        for (const LoadPoint& point : curve.points)
            entry["points"].push_back(with(with({}, "gbps", point.gbps), "latency_ns", point.latencyNs));
        json["curves"].push_back(std::move(entry));
    }
    return json;
}

Json describe(const BenchResults& results, Benchmark benchmark) {
    return results.visit(benchmark, [](const auto& result) {
        Json json = describe(result.value());
        json.update(describe(result->conditions));
        return json;
    });
}

} // namespace

std::string benchResultsToJson(const BenchResults& results) {
    Json json{{"machine", results.machine}};
    for (const auto benchmark : allOf<Benchmark>())
        if (results.conditionsOf(benchmark) != nullptr)
            json[std::string(nameOf(benchmark))] = describe(results, benchmark);
    return dumpJson(json);
}

std::string benchmarkToJson(const BenchResults& results, Benchmark benchmark) {
    return dumpJson(describe(results, benchmark));
}

} // namespace latscope
