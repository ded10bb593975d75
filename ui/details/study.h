#pragma once

#include "core/analysis/plots.h"
#include "core/analysis/summary.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>

namespace latscope {

/// One metric over one range, in depth.
struct Study {
    struct Cloud {
        std::uint32_t socket = 0;
        std::vector<ScatterPoint> points;
    };

    Metric metric{};
    TimeRange range;
    std::vector<Statistics> rows;
    Histogram histogram;                ///< of the finest units that have the metric
    std::optional<Metric> cloudLatency; ///< nothing unless both a latency and a bandwidth are measured
    Metric cloudBandwidth{};
    std::vector<Cloud> clouds;
};

/// Every unit that has the metric: the program, sockets, channels, CPUs.
std::vector<Series> seriesOfMetric(History& history, Metric metric);

/// `series` are some of seriesOfMetric(), in that order.
Result<Study> studyRange(History& history, const std::vector<Series>& series, TimeRange range,
                         const Progress& progress = {});

/// Makes studies in the background. A new request cancels the one before, whose result is never seen.
class StudyRunner : public QObject {
    Q_OBJECT

public:
    explicit StudyRunner(History& history);
    ~StudyRunner() override;

    void request(Metric metric, TimeRange range);
    void cancel();
    [[nodiscard]] bool isBusy() const { return busy_; }

signals:
    void progressed(int percent);
    void finished(const latscope::Study& study);
    void failed(const latscope::Error& error);

private:
    Result<Study> run(Metric metric, TimeRange range, std::uint64_t ticket);

    History& shown_;
    std::optional<History> own_; ///< for the pool's one thread
    std::atomic<std::uint64_t> ticket_ = 0;
    bool busy_ = false;
    QThreadPool pool_;
};

} // namespace latscope
