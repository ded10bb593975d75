#pragma once

#include "core/bench/run.h"

#include <QObject>

#include <thread>

namespace latscope {

/// Runs the four benchmarks on another thread and keeps their results. It emits its signals on its own thread.
class BenchRunner : public QObject {
    Q_OBJECT

public:
    using Measure = std::function<Result<BenchResults>(Benchmark, const BenchOptions&)>;

    explicit BenchRunner(Measure measure) : measure_(std::move(measure)) {}

    /// Does nothing if it is running.
    void start();
    /// Returns at once; finished() follows.
    void cancel() { thread_.request_stop(); }
    [[nodiscard]] bool isRunning() const { return thread_.joinable(); }

signals:
    void progressed(latscope::Benchmark benchmark, int percent);
    void measured(const latscope::BenchResults& one);
    /// A sentence. The other benchmarks still run.
    void failed(const QString& why);
    void finished();

private:
    void runAll(const std::stop_token& stop);

    Measure measure_;
    std::jthread thread_; ///< last, so that it is cancelled and joined first
};

} // namespace latscope
