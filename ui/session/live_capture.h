#pragma once

#include "core/recording/spool.h"

#include <QObject>

#include <thread>

namespace latscope {

/// Runs a capture into a spool on a thread of its own. Its signals arrive on the thread that made it.
class LiveCapture : public QObject {
    Q_OBJECT

public:
    LiveCapture(const CaptureOptions& options, Spool spool);
    ~LiveCapture() override;

    /// Starts, or starts again after it has ended. The recording goes on where it stopped.
    void start();
    void stop();
    /// Continues under new options, starting if it must.
    void change(const CaptureOptions& options);

    [[nodiscard]] bool isRunning() const { return thread_.joinable(); }
    [[nodiscard]] const CaptureOptions& options() const { return options_; }
    [[nodiscard]] Duration helperCpuTime() const { return capture_.helperCpuTime(); }

signals:
    void started();
    void optionsChanged();
    void noticed(const latscope::Notice& notice);
    /// Without an error after stop(), and when the count or duration is reached.
    void ended(const std::optional<latscope::Error>& error);

private:
    class Sink;

    CaptureOptions options_;
    Spool spool_;
    Capture capture_;
    std::thread thread_;
};

} // namespace latscope
