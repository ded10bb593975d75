#include "ui/tracks/track_spec.h"

#include "ui/theme/wording.h"

#include <QObject>

namespace latscope {
namespace {

constexpr std::size_t mostLines = 6;

/// Metrics that read best side by side.
struct Family {
    QString title; ///< of more than one; a lone metric keeps its own
    std::vector<std::pair<Metric, QString>> members;
    bool shownAtFirst = true;
};

std::vector<Family> trackFamilies() {
    using enum Metric;
    const QString read = QObject::tr("read");
    const QString write = QObject::tr("write");
    return {
        {{}, {{ProbeLatency, {}}}},
        {QObject::tr("L1 miss latency"),
         {{L1MissLatency, QObject::tr("P-cores")}, {L1MissStall, QObject::tr("E stall")}}},
        {{}, {{L3MissLoadLatency, {}}}},
        {QObject::tr("DDR queue time"), {{DdrReadLatency, read}, {DdrWriteLatency, write}}},
        {QObject::tr("PMM queue time"), {{PmmReadLatency, read}, {PmmWriteLatency, write}}},
        {QObject::tr("LLC miss latency"),
         {{LlcMissLatency, QObject::tr("all")},
          {LlcMissLocalLatency, QObject::tr("local")},
          {LlcMissRemoteLatency, QObject::tr("remote")},
          {LlcMissCxlLatency, QObject::tr("CXL")}}},
        {QObject::tr("DDR bandwidth"), {{DdrReadBandwidth, read}, {DdrWriteBandwidth, write}, {DdrTotalBandwidth, {}}}},
        {QObject::tr("PMM bandwidth"), {{PmmReadBandwidth, read}, {PmmWriteBandwidth, write}}},
        {QObject::tr("Cycles lost"), {{MemoryStallShare, QObject::tr("stalled")}, {TlbWalkShare, QObject::tr("TLB")}}},
        {{}, {{MissesInFlight, {}}}},
        {QObject::tr("Cache hit rates"), {{L1HitRate, "L1"}, {L2HitRate, "L2"}, {L3HitRate, "L3"}}},
        {QObject::tr("PCIe traffic"), {{PcieReadBandwidth, read}, {PcieWriteBandwidth, write}}},
        {QObject::tr("MMIO accesses"), {{MmioReads, read}, {MmioWrites, write}}},
        {{}, {{Busy, {}}}},
        {QObject::tr("Scheduling"),
         {{ContextSwitches, QObject::tr("switch")}, {CpuMigrations, QObject::tr("migrate")}}},
        {QObject::tr("Page faults"), {{PageFaults, QObject::tr("all")}, {MajorFaults, QObject::tr("major")}}},
        {{}, {{Ipc, {}}}, false},
        {QObject::tr("Misses per 1,000 instructions"), {{L1Mpki, "L1"}, {L2Mpki, "L2"}, {L3Mpki, "L3"}}, false},
        {QObject::tr("Frequency"), {{Frequency, QObject::tr("core")}, {UncoreFrequency, QObject::tr("uncore")}}, false},
    };
}

QString methodOf(Metric metric) {
    using enum Metric;
    switch (metric) {
    case ProbeLatency: return QObject::tr("latscope's own test loads, not your program's");
    case DdrReadLatency:
    case DdrWriteLatency:
    case PmmReadLatency:
    case PmmWriteLatency: return QObject::tr("in the memory controller");
    case PcieReadBandwidth:
    case PcieWriteBandwidth: return QObject::tr("counters, upper bound");
    case Busy: return QObject::tr("share of time not idle");
    default: return infoOf(metric).group == MetricGroup::Os ? QObject::tr("kernel events") : QObject::tr("counters");
    }
}

class TrackLister {
public:
    explicit TrackLister(History& history) : history_(history) {
        for (const Metric metric : cpuMetrics(history))
            hasProcess_ |= has(metric, Scope::Process);
    }

    std::vector<TrackSpec> list(const TrackChoice& choice) {
        addFamilies(Scope::Process);
        if (const auto metric = heatMetricOf(history_, choice)) {
            add(TrackSpec::Kind::Heat, Scope::Cpu, {*metric}, QObject::tr("%1 by CPU").arg(toQt(infoOf(*metric).title)))
                .id = "heat-map";
            for (const CpuId cpu : choice.cpus)
                addCpu(cpu, *metric);
        }
        addFamilies(Scope::Socket);
        for (const Metric metric : allOf<Metric>())
            if (has(metric, Scope::Channel))
                add(TrackSpec::Kind::Heat, Scope::Channel, {metric},
                    QObject::tr("%1 by channel").arg(toQt(infoOf(metric).title)));
        return std::move(tracks_);
    }

private:
    bool has(Metric metric, Scope scope) { return !history_.rows(metric, scope).empty(); }

    TrackSpec& add(TrackSpec::Kind kind, Scope scope, std::vector<Metric> metrics, const QString& title = {}) {
        const MetricInfo& first = infoOf(metrics.front());
        TrackSpec& track = tracks_.emplace_back(TrackSpec{.kind = kind,
                                                          .id = toQt(nameOf(scope)) + '.' + toQt(first.key),
                                                          .title = title.isEmpty() ? toQt(first.title) : title,
                                                          .note = methodOf(first.metric),
                                                          .scope = scope,
                                                          .metrics = std::move(metrics)});
        if (scope == Scope::Process)
            track.title = QObject::tr("%1, program").arg(track.title);
        else if (hasProcess_)
            track.title = QObject::tr("%1, whole machine").arg(track.title);
        return track;
    }

    void addCpu(CpuId cpu, Metric metric) {
        const Series series{Scope::Cpu, raw(cpu), 0, metric};
        if (std::ranges::count(history_.rows(metric, Scope::Cpu), series) == 0)
            return;
        TrackSpec& track = add(TrackSpec::Kind::Lines, Scope::Cpu, {metric});
        track.id = QString("cpu-%1").arg(raw(cpu));
        track.title = QObject::tr("%1, CPU %2").arg(toQt(infoOf(metric).title)).arg(raw(cpu));
        track.lines = {{series, nameOfUnit(series)}};
    }

    void addFamilies(Scope scope) {
        for (Family& family : trackFamilies()) {
            std::erase_if(family.members, [&](const auto& member) {
                const bool redundant =
                    member.first == Metric::DdrTotalBandwidth && has(Metric::DdrReadBandwidth, scope);
                return redundant || !has(member.first, scope);
            });
            if (family.members.empty())
                continue;
            const Metric first = family.members.front().first;
            const std::size_t units = history_.rows(first, scope).size();
            if (units * family.members.size() <= mostLines)
                addLines(family, scope);
            else
                for (const auto& member : family.members)
                    addLines({{}, {member}, family.shownAtFirst}, scope);
            if (first == Metric::L1HitRate)
                add(TrackSpec::Kind::Served, scope, {Metric::L1HitRate, Metric::L2HitRate, Metric::L3HitRate},
                    QObject::tr("Where loads were served"))
                    .id += ".served";
        }
    }

    void addLines(const Family& family, Scope scope) {
        const bool alone = family.members.size() == 1;
        std::vector<Metric> metrics;
        std::vector<TrackSpec::Line> lines;
        for (const auto& [metric, name] : family.members) {
            metrics.push_back(metric);
            const auto rows = history_.rows(metric, scope);
            for (const Series& row : rows) {
                const QString ofSocket = QObject::tr("S%1 %2").arg(row.id).arg(name);
                lines.push_back({row, alone ? nameOfUnit(row) : rows.size() == 1 ? name : ofSocket});
            }
        }
        const auto kind = lines.size() > mostLines ? TrackSpec::Kind::Heat : TrackSpec::Kind::Lines;
        TrackSpec& track = add(kind, scope, std::move(metrics), alone ? QString() : family.title);
        track.lines = std::move(lines);
        track.shownAtFirst = family.shownAtFirst || (scope == Scope::Process && track.metrics.front() == Metric::Ipc);
    }

    History& history_;
    bool hasProcess_ = false;
    std::vector<TrackSpec> tracks_;
};

} // namespace

QString TrackSpec::explanation() const {
    if (kind == Kind::Served)
        return QObject::tr("The share of all loads that each cache, or memory, served. It follows from the hit rates. "
                           "The first-level cache serves most, so the scale shows only the lowest part of its share.");
    QStringList paragraphs;
    for (const Metric metric : metrics) {
        const MetricInfo& info = infoOf(metric);
        paragraphs << (metrics.size() > 1 ? toQt(info.title) + ": " : QString()) + toQt(info.explanation);
    }
    return paragraphs.join("\n\n");
}

std::vector<Metric> cpuMetrics(History& history) {
    auto metrics = history.contents().metrics();
    std::erase_if(metrics, [&](Metric metric) { return history.rows(metric, Scope::Cpu).empty(); });
    return metrics;
}

std::optional<Metric> heatMetricOf(History& history, const TrackChoice& choice) {
    const auto metrics = cpuMetrics(history);
    if (choice.heatMetric && std::ranges::count(metrics, *choice.heatMetric) != 0)
        return choice.heatMetric;
    // After a change of source, what is measured now matters more than what was.
    for (const Metric metric : metrics)
        if (history.contents().plan()->measures(metric))
            return metric;
    return metrics.empty() ? std::nullopt : std::optional(metrics.front());
}

std::vector<TrackSpec> listTracks(History& history, const TrackChoice& choice) {
    return TrackLister(history).list(choice);
}

QString nameOfUnit(const Series& series) {
    switch (series.scope) {
    case Scope::Cpu: return QObject::tr("CPU %1").arg(series.id);
    case Scope::Socket: return QObject::tr("Socket %1").arg(series.id);
    case Scope::Channel: return QObject::tr("Socket %1, channel %2").arg(series.id).arg(series.channel);
    case Scope::Process: return QObject::tr("Program");
    }
    return {};
}

} // namespace latscope
