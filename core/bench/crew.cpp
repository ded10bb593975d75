#include "core/bench/crew.h"

namespace latscope::bench {
namespace {

/// Opens once it has been counted down to zero. MinGW's std::latch can miss that and sleep for ever.
class CrewGate {
public:
    explicit CrewGate(std::ptrdiff_t count) : count_(count) {}

    void countDown() {
        const std::scoped_lock lock(mutex_);
        if (--count_ == 0)
            opened_.notify_all();
    }

    void wait() {
        std::unique_lock lock(mutex_);
        opened_.wait(lock, [this] { return count_ == 0; });
    }

private:
    std::mutex mutex_;
    std::condition_variable opened_;
    std::ptrdiff_t count_;
};

} // namespace

void Crew::Worker::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (wake.wait(lock, stop, [this] { return bool(task); }))
        std::exchange(task, {})();
}

Result<void> Crew::start(const Placement& placement, const std::vector<CpuId>& cpus) {
    try {
        for (const CpuId cpu : cpus) {
            Worker& worker = workers_[cpu];
            worker.thread = std::jthread([&worker](const std::stop_token& stop) { worker.work(stop); });
        }
    } catch (const std::system_error& error) {
        return failure("cannot start a thread for each of {} CPUs: {}", cpus.size(), error.what());
    }
    std::vector<Result<void>> pinned(cpus.size());
    run(cpus, [&](std::size_t rank) { pinned[rank] = placement.pinThisThread(cpus[rank]); });
    for (const auto& outcome : pinned)
        LATSCOPE_TRY(outcome);
    return {};
}

void Crew::run(const std::vector<CpuId>& cpus, const Job& job) {
    // Jobs spin, so one that started at once could keep us from waking the others.
    const auto start = std::make_shared<CrewGate>(std::ssize(cpus));
    const auto end = std::make_shared<CrewGate>(std::ssize(cpus));
    for (std::size_t rank = 0; rank < cpus.size(); ++rank) {
        Worker& worker = workers_.at(cpus[rank]);
        std::unique_lock lock(worker.mutex);
        worker.task = [&job, start, end, rank] {
            start->countDown();
            start->wait();
            job(rank);
            end->countDown();
        };
        lock.unlock();
        worker.wake.notify_one();
    }
    end->wait();
}

} // namespace latscope::bench
