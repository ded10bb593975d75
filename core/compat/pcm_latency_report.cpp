#include "core/compat/pcm_latency_report.h"

#include "core/base/version.h"
#include "core/catalog/catalog.h"

namespace latscope {
namespace {

constexpr std::string_view l1Heading = "\n\nL1 Cache Miss Latency(ns) [Adding 5 clocks for L1 Miss]\n\n";
constexpr std::string_view noValue = "N/A";
constexpr std::size_t ruleWidth = 77;
constexpr std::size_t columnWidth = 20;

Plan inTicks(Plan plan) {
    for (Bank& bank : plan.banks) {
        for (Formula& formula : bank.formulas) {
            formula.clock = Clock::None;
            formula.offset = 0;
        }
    }
    return plan;
}

bool processorTakesPmm(const CpuModel& cpu) {
    const auto& catalog = Catalog::builtIn();
    return catalog && std::ranges::any_of(catalog->tablesOf(catalog->find(cpu)), [](const PmuTable* table) {
               return table->recipes.contains(Metric::PmmReadLatency);
           });
}

std::string explainAbsence(const Plan& plan, Metric metric) {
    const Refusal* why = plan.whyAbsent(metric);
    return fmt::format("no {}: {}", infoOf(metric).title, describe(why != nullptr ? why->cause : Cause::CpuLacksEvent));
}

bool addsNoClocks(const Bank& bank) {
    return std::ranges::any_of(bank.formulas, [](const Formula& formula) {
        return formula.metric == Metric::L1MissLatency && formula.offset == 0;
    });
}

} // namespace

/// One interval's readings as text.
class PcmLatencyReport::Readings {
public:
    Readings(const IntervalStream& stream, const Interval& interval) : series_(stream.series()), interval_(interval) {}

    [[nodiscard]] std::string value(Scope scope, std::uint32_t id, Metric metric) const {
        const Reading reading = find(scope, id, metric);
        return reading.hasValue() ? figure(reading.value()) : std::string(noValue);
    }

    /// Counts stand even where they are too few for a ratio.
    [[nodiscard]] std::string count(Scope scope, std::uint32_t id, Metric metric, double Reading::*part) const {
        const Reading reading = find(scope, id, metric);
        return reading.hasValue() || reading.gap == Gap::LowTraffic ? figure(reading.*part) : std::string(noValue);
    }

private:
    static std::string figure(double number) { return fmt::format("{:.2f}", number); }

    [[nodiscard]] Reading find(Scope scope, std::uint32_t id, Metric metric) const {
        const Series wanted{scope, id, 0, metric};
        const auto found = std::ranges::lower_bound(series_, wanted);
        return found != series_.end() && *found == wanted ? interval_.readings[std::size_t(found - series_.begin())]
                                                          : Reading{};
    }

    const std::vector<Series>& series_;
    const Interval& interval_;
};

std::string PcmLatencyReport::banner() {
    return fmt::format("\n latscope {}, in the layout of pcm-latency\n\n This utility measures Latency information\n\n",
                       version());
}

Result<std::vector<std::string>> PcmLatencyReport::start(const Plan& plan) {
    std::vector<std::string> notes;
    for (const Metric metric : {Metric::L1MissLatency, readQueue()})
        if (!plan.measures(metric))
            notes.push_back(explainAbsence(plan, metric));
    if (notes.size() == 2)
        return failure("{}; {}; 'latscope-cli doctor' says more, and 'latscope-cli stat' shows what can be measured",
                       notes[0], notes[1]);
    if (plan.measures(Metric::L1MissStall))
        notes.emplace_back("efficiency cores have no L1 miss latency; 'latscope-cli stat' shows their stall per miss");
    if (std::ranges::any_of(plan.banks, addsNoClocks))
        notes.emplace_back("despite the heading, no 5 clocks are added to this processor's L1 miss latency");

    latencies_.start(plan);
    if (options_.verbose)
        counts_.start(inTicks(plan));
    columns_.clear();
    sockets_.clear();
    cpus_ = plan.machine.online();
    for (const Cpu& cpu : plan.machine.cpus) {
        columns_[{cpu.socket, cpu.thread}].insert(cpu.id);
        sockets_.insert(cpu.socket);
    }
    hasMemorySection_ = plan.measures(readQueue()) || (options_.pmm && processorTakesPmm(plan.machine.model));
    return notes;
}

void PcmLatencyReport::advance(const Sample& sample, std::string& out) {
    const Interval* interval = latencies_.advance(sample);
    const Interval* counted = options_.verbose ? counts_.advance(sample) : nullptr;
    if (interval == nullptr)
        return;
    const Readings latencies(latencies_, *interval);
    writeCores(latencies, out);
    out.append("\nAverage latency per socket").append(l1Heading);
    writeSockets(latencies, Metric::L1MissLatency, out);
    out += '\n';
    if (hasMemorySection_) {
        out += fmt::format("{} read Latency(ns)\n", memoryName());
        writeSockets(latencies, readQueue(), out);
    } else if (options_.pmm) {
        out += "PMM metrics are not supported on your processor\n";
    }
    if (counted == nullptr)
        return;

    const Readings counts(counts_, *counted);
    writeCoreCounts(counts, out);
    if (!hasMemorySection_)
        return;
    out += fmt::format("{} Latency =================================\n", memoryName());
    writeQueueCounts(counts, "Read", readQueue(), out);
    out += '\n';
    writeQueueCounts(counts, "Write", writeQueue(), out);
    out += fmt::format("\n{} write Latency(ns)\n", memoryName());
    writeSockets(latencies, writeQueue(), out);
}

void PcmLatencyReport::writeCores(const Readings& latencies, std::string& out) const {
    out += l1Heading;
    std::vector<std::string> rows;
    std::vector<std::size_t> filled; // how many columns each row has so far
    std::size_t index = 0;
    for (const auto& [column, cpus] : columns_) {
        out += fmt::format("Socket{} Thread{}     ", raw(column.first), column.second);
        rows.resize(std::max(rows.size(), cpus.size()));
        filled.resize(rows.size());
        std::size_t row = 0;
        for (const CpuId cpu : cpus) {
            rows[row].append((index - filled[row]) * columnWidth, ' ');
            rows[row] += fmt::format("Core{}: {}        ", raw(cpu),
                                     latencies.value(Scope::Cpu, raw(cpu), Metric::L1MissLatency));
            filled[row++] = index + 1;
        }
        ++index;
    }
    out.append(1, '\n').append(ruleWidth, '-').append(1, '\n');
    for (const auto& row : rows)
        out.append(row).append(1, '\n');
}

void PcmLatencyReport::writeSockets(const Readings& latencies, Metric metric, std::string& out) const {
    for (const SocketId socket : sockets_)
        out += fmt::format("Socket{}: {}\n", raw(socket), latencies.value(Scope::Socket, raw(socket), metric));
}

void PcmLatencyReport::writeCoreCounts(const Readings& counts, std::string& out) const {
    out += "L1 Cache Latency ============================= \n";
    for (const CpuId cpu : cpus_)
        out += fmt::format("Core: {}\nL1 Occupancy read: {}\nL1 Inserts read: {}\n\n", raw(cpu),
                           counts.count(Scope::Cpu, raw(cpu), Metric::L1MissLatency, &Reading::sum),
                           counts.count(Scope::Cpu, raw(cpu), Metric::L1MissLatency, &Reading::weight));
}

void PcmLatencyReport::writeQueueCounts(const Readings& counts, std::string_view kind, Metric queue,
                                        std::string& out) const {
    for (const SocketId socket : sockets_)
        out += fmt::format("{0} Inserts Socket{1}: {2}\n{0} Occupancy Socket{1}: {3}\n", kind, raw(socket),
                           counts.count(Scope::Socket, raw(socket), queue, &Reading::weight),
                           counts.count(Scope::Socket, raw(socket), queue, &Reading::sum));
}

} // namespace latscope
