#include "core/bench/crew.h"

#include <latch>

namespace latscope::bench {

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
    struct Gates {
        explicit Gates(std::ptrdiff_t count) : start(count), end(count) {}
        std::latch start; ///< jobs spin, so one that started at once could keep us from waking the others
        std::latch end;
    };
    const auto gates = std::make_shared<Gates>(std::ssize(cpus));
    for (std::size_t rank = 0; rank < cpus.size(); ++rank) {
        Worker& worker = workers_.at(cpus[rank]);
        std::unique_lock lock(worker.mutex);
        worker.task = [&job, gates, rank] {
            gates->start.arrive_and_wait();
            job(rank);
            gates->end.count_down();
        };
        lock.unlock();
        worker.wake.notify_one();
    }
    gates->end.wait();
}

} // namespace latscope::bench
