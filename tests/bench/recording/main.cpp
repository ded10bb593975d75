// bench-recording overview|frames|selection FILE, or bench-recording live CPUS: what the window's data costs.
// Times are CPU time, so that a busy neighbour matters less.
// measure.py runs these on generated files, and adds the command line's figures.

#include "core/analysis/plots.h"
#include "core/analysis/summary.h"
#include "core/base/cpu_time.h"
#include "core/base/text.h"
#include "core/recording/spool.h"
#include "tests/generate/generator.h"

namespace latscope {
namespace {

constexpr std::size_t screenColumns = 1800;

double millisecondsSince(Duration start) {
    return 1e3 * toSeconds(processCpuTime() - start);
}

std::string memoryFigure(std::string_view field) {
    const auto status = readSmallFile("/proc/self/status").value_or("");
    const auto words = split(std::string_view(status).substr(status.find(field)), " \t");
    return fmt::format("{} MB", parseUnsigned(words.at(1)).value_or(0) * 1024 / 1'000'000);
}

/// All that a window shows, asked for anew: a heat map of every CPU, and twelve tracks of the sockets.
class Frame {
public:
    Result<void> fill(History& history, TimeRange range, std::size_t columns = screenColumns) {
        using enum Metric;
        LATSCOPE_TRY(history.query({L1MissLatency, Scope::Cpu, range, columns}, heatMap_));
        for (const Metric metric :
             {L1MissLatency, LlcMissLatency, LlcMissLocalLatency, LlcMissRemoteLatency, DdrReadLatency, DdrWriteLatency,
              PmmReadLatency, DdrReadBandwidth, DdrWriteBandwidth, L1HitRate, L2HitRate, L3HitRate})
            LATSCOPE_TRY(history.query({metric, Scope::Socket, range, columns}, track_));
        return {};
    }

private:
    Grid heatMap_;
    Grid track_;
};

void printSpread(std::string_view what, std::vector<double> times) {
    std::ranges::sort(times);
    fmt::print("{}: median {:.2f} ms, p95 {:.2f} ms, worst {:.1f} ms\n", what, times[times.size() / 2],
               times[times.size() * 95 / 100], times.back());
}

/// Zooms from the whole recording in to 5 s, and pans at every eighth step.
Result<void> frames(History& history) {
    const Duration whole = history.contents().extent.to;
    Frame frame;
    std::vector<double> zooms;
    std::vector<double> pans;
    int step = 0;
    for (Duration length = whole; length > 5s; length = length * 10 / 11, ++step) {
        for (int pan = 0; pan <= (step % 8 == 0 ? 20 : 0); ++pan) {
            const Duration from = (whole - length) * 2 / 5 + length * pan / 50;
            const auto start = processCpuTime();
            LATSCOPE_TRY(frame.fill(history, {from, from + length}));
            (pan == 0 ? zooms : pans).push_back(millisecondsSince(start));
        }
    }
    printSpread("zoom", zooms);
    printSpread("pan", pans);
    return {};
}

Result<void> selection(History& history) {
    const auto rows = history.rows(Metric::L1MissLatency, Scope::Cpu);
    auto start = processCpuTime();
    const auto lap = [&] { return millisecondsSince(std::exchange(start, processCpuTime())); };
    LATSCOPE_TRY(summarize(history, rows, {}));
    fmt::print("table of all CPUs {:.0f} ms", lap());
    LATSCOPE_TRY(histogramOf(history, rows, {}, 60));
    fmt::print(", histogram {:.0f} ms", lap());
    LATSCOPE_TRY(summarize(history, overallSeries(history), {}));
    fmt::print(", all metrics of the sockets {:.0f} ms\n", lap());
    return {};
}

/// An hour of samples, as fast as they can be made, with a frame of the newest columns after each.
Result<void> live(std::uint32_t cpus) {
    auto spool = Spool::create({.synthetic = true}, std::filesystem::temp_directory_path(), spoolCapBytes / 8);
    LATSCOPE_TRY(spool);
    auto recording = spool->read();
    LATSCOPE_TRY(recording);
    History history(*std::move(recording));
    test::Generator generator({.cpus = cpus, .length = 1h});
    LATSCOPE_TRY(spool->sink().onPlan(generator.plan()));
    Frame frame;
    std::vector<double> writes;
    std::vector<double> reads;
    for (int i = 1; i <= 36'000; ++i) {
        const Sample& sample = generator.next();
        auto start = processCpuTime();
        LATSCOPE_TRY(spool->sink().onSample(sample));
        writes.push_back(millisecondsSince(std::exchange(start, processCpuTime())));
        LATSCOPE_TRY(history.recording().refresh());
        LATSCOPE_TRY(frame.fill(history, {sample.time - 200ms, sample.time}, 6));
        reads.push_back(millisecondsSince(start));
        if (i % 6000 == 0)
            fmt::print("after {} min: {}, file {} MB\n", i / 600, memoryFigure("VmRSS"),
                       file_size(history.recording().path()) / 1'000'000);
    }
    printSpread("storing a sample", writes);
    printSpread("a live frame", reads);
    return {};
}

Result<void> measure(std::string_view what, const char* argument) {
    if (what == "live")
        return live(std::uint32_t(parseUnsigned(argument).value_or(2)));
    const auto start = processCpuTime();
    auto recording = Recording::open(argument);
    LATSCOPE_TRY(recording);
    History history(*std::move(recording));
    if (what == "overview") {
        LATSCOPE_TRY(Frame().fill(history, history.contents().extent));
        fmt::print("{:.1f} ms to open and fill, ", millisecondsSince(start));
    } else {
        LATSCOPE_TRY(what == "frames" ? frames(history) : selection(history));
    }
    fmt::print("peak RSS {}\n", memoryFigure("VmHWM"));
    return {};
}

} // namespace
} // namespace latscope

int main(int argc, char** argv) {
    const auto outcome = argc == 3
                             ? latscope::measure(argv[1], argv[2])
                             : latscope::failure("usage: bench-recording overview|frames|selection FILE, or live CPUS");
    if (!outcome)
        fmt::print(stderr, "{}\n", outcome.error().message);
    return outcome ? 0 : 1;
}
