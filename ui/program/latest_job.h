#pragma once

#include "core/recording/contents.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>

namespace latscope {

/// Runs one job at a time in the background. A new one cancels the one before, whose result is never seen.
class LatestJob : public QObject {
public:
    LatestJob() { pool_.setMaxThreadCount(1); }
    ~LatestJob() override {
        cancel();
        pool_.waitForDone();
    }

    /// `work` takes a Progress. `deliver` gets what it returns, on this object's thread.
    template <class Work, class Deliver>
    void start(Work work, Deliver deliver) {
        busy_ = true;
        pool_.start([this, work = std::move(work), deliver = std::move(deliver), ticket = ++ticket_] {
            if (ticket != ticket_)
                return;
            const auto finish = [this, deliver, ticket, result = work([&](double) { return ticket == ticket_; })] {
                if (ticket != ticket_)
                    return;
                busy_ = false;
                deliver(result);
            };
            QMetaObject::invokeMethod(this, finish, Qt::QueuedConnection);
        });
    }

    void cancel() {
        ++ticket_;
        busy_ = false;
    }
    [[nodiscard]] bool isBusy() const { return busy_; }

private:
    std::atomic<std::uint64_t> ticket_ = 0;
    bool busy_ = false;
    QThreadPool pool_;
};

} // namespace latscope
