#pragma once

#include "core/metrics/interval_stream.h"

namespace latscope {

/// Prints intervals with the headings and layout of Intel's pcm-latency, for scripts that read its output. Ids are
/// the operating system's, and a missing value is "N/A".
class PcmLatencyReport {
public:
    struct Options {
        bool pmm = false;     ///< persistent memory in place of DDR
        bool verbose = false; ///< the counts behind each latency, and the write queue's time
    };

    explicit PcmLatencyReport(Options options) : options_(options) {}

    /// As many lines as pcm-latency prints before its first interval.
    static std::string banner();

    /// Returns what the layout cannot say: why a section is empty, or means something else here. It fails if the plan
    /// has nothing to print.
    Result<std::vector<std::string>> start(const Plan& plan);

    /// Appends the interval that `sample` ends, if any.
    void advance(const Sample& sample, std::string& out);

private:
    class Readings;
    using Column = std::pair<SocketId, std::uint32_t>; ///< a socket and a thread number

    [[nodiscard]] std::string_view memoryName() const { return options_.pmm ? "PMM" : "DDR"; }
    [[nodiscard]] Metric readQueue() const { return options_.pmm ? Metric::PmmReadLatency : Metric::DdrReadLatency; }
    [[nodiscard]] Metric writeQueue() const { return options_.pmm ? Metric::PmmWriteLatency : Metric::DdrWriteLatency; }

    void writeCores(const Readings& latencies, std::string& out) const;
    void writeSockets(const Readings& latencies, Metric metric, std::string& out) const;
    void writeCoreCounts(const Readings& counts, std::string& out) const;
    void writeQueueCounts(const Readings& counts, std::string_view kind, Metric queue, std::string& out) const;

    Options options_;
    IntervalStream latencies_;
    IntervalStream counts_; ///< the same latencies in ticks, whose sums are occupancies and whose weights are inserts
    std::map<Column, CpuSet> columns_;
    CpuSet cpus_;
    std::set<SocketId> sockets_;
    bool hasMemorySection_ = false;
};

} // namespace latscope
