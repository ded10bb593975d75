#include "core/bench/text_formats.h"
#include "core/output/units.h"

namespace latscope {
namespace {

struct BenchRow {
    std::string_view item;
    std::string_view series;
    std::optional<std::uint64_t> from, to, bytes, reportedBytes;
    std::optional<Estimate> latencyNs, gbps;
    std::string_view reason;
};

/// Quoted if need be, and never something that a spreadsheet would run.
std::string benchCell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@") == 0 ? "'" : "";
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    return text.find_first_of(",;\"") == std::string_view::npos ? cell : '"' + cell + '"';
}

void appendBenchRow(std::string& out, const BenchRow& row, const Conditions& conditions) {
    out += fmt::format(",{},{}", benchCell(row.item), row.series);
    for (const auto& number : {row.from, row.to, row.bytes, row.reportedBytes})
        out += number ? fmt::format(",{}", *number) : ",";
    for (const auto& estimate : {row.latencyNs, row.gbps})
        for (const auto part : {&Estimate::value, &Estimate::low, &Estimate::high}) {
            out += ',';
            if (estimate)
                appendNumber(out, *estimate.*part);
        }
    out += fmt::format(",{},{}\n", conditions.pageBytes ? std::to_string(*conditions.pageBytes) : "",
                       benchCell(row.reason));
}

std::vector<BenchRow> rowsOf(const Ladder& ladder) {
    std::vector<BenchRow> rows;
    for (const LadderCurve& curve : ladder.curves) {
        const auto kind = nameOf(curve.kind);
        for (const LadderPoint& point : curve.points)
            rows.push_back({"point", kind, raw(curve.cpu), {}, point.bytes, {}, point.latencyNs});
        for (const LadderLevel& level : curve.levels)
            rows.push_back({level.name, kind, raw(curve.cpu), {}, level.bytes, level.reportedBytes, level.latencyNs});
    }
    return rows;
}

std::vector<BenchRow> rowsOf(const NumaMatrix& matrix) {
    std::vector<BenchRow> rows;
    rows.reserve(matrix.paths.size());
    for (const NumaPath& path : matrix.paths)
        rows.push_back({"path",
                        path.verified ? "verified" : "unverified",
                        raw(path.cpuNode),
                        raw(path.memoryNode),
                        {},
                        {},
                        path.latencyNs,
                        path.readGbps,
                        path.reason});
    return rows;
}

std::vector<BenchRow> rowsOf(const CoreToCore& matrix) {
    std::vector<BenchRow> rows;
    for (std::size_t a = 0; a < matrix.cpus.size(); ++a)
        for (std::size_t b = a + 1; b < matrix.cpus.size(); ++b)
            rows.push_back({.item = "pair",
                            .from = raw(matrix.cpus[a]),
                            .to = raw(matrix.cpus[b]),
                            .latencyNs = matrix.between(a, b),
                            .reason = matrix.between(a, b) ? "" : "the two threads too seldom ran at once"});
    return rows;
}

std::vector<BenchRow> rowsOf(const LoadedLatency& loaded) {
    std::vector<BenchRow> rows;
    for (const LoadedCurve& curve : loaded.curves) {
        const auto traffic = nameOf(curve.traffic);
        for (const LoadPoint& point : curve.points)
            rows.push_back({.item = "point", .series = traffic, .latencyNs = point.latencyNs, .gbps = point.gbps});
        rows.push_back({.item = "peak", .series = traffic, .gbps = curve.peakGbps});
    }
    return rows;
}

} // namespace

std::string benchResultsToCsv(const BenchResults& results) {
    std::string out = "benchmark,item,series,from,to,bytes,reported_bytes,latency_ns,latency_ns_low,latency_ns_high,"
                      "gbps,gbps_low,gbps_high,page_bytes,reason\n";
    for (const auto benchmark : allOf<Benchmark>())
        results.visit(benchmark, [&](const auto& result) {
            if (result)
                for (const BenchRow& row : rowsOf(*result))
                    appendBenchRow(out.append(nameOf(benchmark)), row, result->conditions);
        });
    return out;
}

} // namespace latscope
