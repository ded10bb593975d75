#pragma once

#include "ui/tracks/paint_frame.h"

#include <set>

namespace latscope {

/// A second recording, drawn dashed in every track of lines. The two clocks start together.
struct Overlay {
    History history;
    QString name;
};

/// What a track shows, and how the user has set it. An export makes its own track from this.
struct TrackSpec {
    enum class Kind : std::uint8_t { Lines, Heat, Served };
    struct Line {
        Series series;
        QString name;
    };

    Kind kind = Kind::Lines;
    QString id; ///< the same in every run and language
    QString title;
    QString note; ///< what kind of number it is
    Scope scope = Scope::Socket;
    std::vector<Metric> metrics; ///< at least one, all in one unit
    std::vector<Line> lines;
    bool shownAtFirst = true;

    std::shared_ptr<Overlay> overlay;
    std::set<std::size_t> hiddenLines; ///< the overlay counts as one more line
    std::optional<Scale> lockedScale;

    [[nodiscard]] Unit unit() const { return infoOf(metrics.front()).unit; }
    [[nodiscard]] bool isCpuHeatMap() const { return kind == Kind::Heat && scope == Scope::Cpu; }
    [[nodiscard]] bool isOneCpu() const { return kind == Kind::Lines && scope == Scope::Cpu && id.startsWith("cpu-"); }
    /// The plain explanation of each metric.
    [[nodiscard]] QString explanation() const;
};

/// The user's say in which tracks there are.
struct TrackChoice {
    std::optional<Metric> heatMetric; ///< the first of cpuMetrics() if unset or not measured
    std::set<CpuId> cpus;             ///< each gets a timeline of its own
};

/// The metrics that are measured for each CPU, latencies first.
std::vector<Metric> cpuMetrics(History& history);
std::optional<Metric> heatMetricOf(History& history, const TrackChoice& choice);

/// A track for everything that is measured, from top to bottom.
std::vector<TrackSpec> listTracks(History& history, const TrackChoice& choice);

/// "CPU 3", "Socket 0", "Socket 0, channel 2" or "Program".
QString nameOfUnit(const Series& series);

} // namespace latscope
