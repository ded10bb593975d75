#include "core/base/text.h"
#include "core/bench/text_formats.h"
#include "core/bench/wording.h"
#include "core/output/text_table.h"

#include <cmath>

namespace latscope::bench {
namespace {

/// Past this, the matrix is for CSV, JSON and the window.
constexpr std::size_t mostTabulatedCpus = 64;

std::string figureOf(const std::optional<Estimate>& estimate) {
    return estimate ? formatFigure(estimate->value) : "-";
}

std::string figureAndSpread(const std::optional<Estimate>& estimate) {
    return estimate ? fmt::format("{} {}", figureOf(estimate), formatSpread(*estimate)) : "-";
}

/// Each point beside a bar whose length is the logarithm of its latency.
std::string tabulatePoints(const LadderCurve& curve) {
    const auto latencyOf = [](const LadderPoint& point) { return point.latencyNs.value; };
    const double least = latencyOf(std::ranges::min(curve.points, {}, latencyOf));
    std::string text = fmt::format("{:>10}  {:>7}  {:>7}\n", "Size", "ns", "Spread");
    for (const LadderPoint& point : curve.points) {
        const auto length = std::size_t(std::min(48.0, 1.5 + 5 * std::log2(latencyOf(point) / least)));
        const auto level = std::ranges::find(curve.levels, point.bytes, &LadderLevel::bytes);
        text += fmt::format("{:>10}  {:>7}  {:>7}  {}{}\n", formatSize(point.bytes), figureOf(point.latencyNs),
                            formatSpread(point.latencyNs), std::string(length, '#'),
                            level == curve.levels.end() ? "" : " " + level->name);
    }
    return text;
}

std::string tabulate(const Ladder& ladder, const Machine&, std::size_t width) {
    std::string text;
    for (const LadderCurve& curve : ladder.curves) {
        TextTable levels{.rows = {{titleOf(curve), "Latency ns", "Spread", "Holds", "Reported"}}};
        for (const LadderLevel& level : curve.levels)
            levels.rows.push_back({level.name, figureOf(level.latencyNs), formatSpread(level.latencyNs),
                                   level.name == "DRAM" ? "-" : formatSize(level.bytes),
                                   level.reportedBytes ? formatSize(*level.reportedBytes) : "-"});
        text += tabulatePoints(curve) + "\n" + levels.render(width) + "\n";
    }
    return text;
}

std::string tabulate(const NumaMatrix& matrix, const Machine& machine, std::size_t width) {
    std::string text;
    for (const auto& [title, figure] :
         {std::pair("Latency ns", &NumaPath::latencyNs), std::pair("Read GB/s", &NumaPath::readGbps)}) {
        TextTable table{.rows = {{title}}};
        for (const NodeId node : matrix.memoryNodes)
            table.rows[0].push_back(titleOf(node, machine));
        for (std::size_t row = 0; row < matrix.cpuNodes.size(); ++row) {
            table.rows.push_back({fmt::format("From node {}", raw(matrix.cpuNodes[row]))});
            for (std::size_t column = 0; column < matrix.memoryNodes.size(); ++column)
                table.rows.back().push_back(figureAndSpread(matrix.at(row, column).*figure));
        }
        text += table.render(width) + "\n";
    }
    std::set<std::string> reasons;
    for (const NumaPath& path : matrix.paths)
        if (!path.reason.empty() && reasons.insert(path.reason).second)
            text += fmt::format("No figure: {}.\n", path.reason);
    if (std::ranges::all_of(matrix.paths, &NumaPath::verified))
        text += "The kernel confirmed that every page was on its node.\n";
    return text;
}

std::string tabulate(const CoreToCore& matrix, const Machine& machine, std::size_t width) {
    const auto measured = classifyPairs(matrix, machine);
    if (measured.empty())
        return {};
    TextTable classes{.rows = {{"One way, ns", "Pairs", "Median", "Least", "Most"}}};
    for (const PairClass& each : measured)
        classes.rows.push_back({std::string(titleOf(each.kinship)), std::to_string(each.pairs),
                                formatFigure(each.medianNs), formatFigure(each.leastNs), formatFigure(each.mostNs)});
    if (matrix.cpus.size() > mostTabulatedCpus)
        return classes.render(width) + "\nFor every pair, use --format csv or json.\n";

    TextTable table{.rows = {{"CPU"}}};
    for (std::size_t row = 0; row < matrix.cpus.size(); ++row) {
        table.rows[0].push_back(std::to_string(raw(matrix.cpus[row])));
        table.rows.push_back({table.rows[0].back()});
        for (std::size_t column = 0; column < matrix.cpus.size(); ++column) {
            const auto latency = matrix.between(row, column);
            table.rows.back().push_back(matrix.cpus.size() <= 8 ? figureAndSpread(latency) : figureOf(latency));
        }
    }
    return table.render(width) + "\n" + classes.render(width) + "\n";
}

std::string tabulate(const LoadedLatency& loaded, const Machine&, std::size_t width) {
    std::string text;
    for (const LoadedCurve& curve : loaded.curves) {
        TextTable table{.rows = {{std::string(latscope::titleOf(curve.traffic)), "GB/s", "Latency ns", "Spread"}}};
        for (const LoadPoint& point : curve.points)
            table.rows.push_back({table.rows.size() == 1 ? "Idle" : "", figureOf(point.gbps), figureOf(point.latencyNs),
                                  formatSpread(point.latencyNs)});
        table.rows.push_back({fmt::format("Peak, {} thread{}", loaded.threads, loaded.threads == 1 ? "" : "s"),
                              figureOf(curve.peakGbps), "-", formatSpread(curve.peakGbps)});
        text += table.render(width) + "\n";
    }
    return text;
}

} // namespace
} // namespace latscope::bench

namespace latscope {

std::string benchmarkToTable(const BenchResults& results, Benchmark benchmark, std::size_t width) {
    return results.visit(benchmark, [&](const auto& result) {
        std::string text = fmt::format("{}: {}\n\n", titleOf(benchmark), printable(results.machine.summary()));
        text += bench::tabulate(result.value(), results.machine, width);
        text += bench::describeMethod(result->conditions) + "\n";
        for (const auto& note : result->conditions.notes)
            text += fmt::format("Note: {}\n", note);
        for (const auto& warning : result->conditions.warnings)
            text += fmt::format("Warning: {}\n", warning);
        return text;
    });
}

} // namespace latscope
