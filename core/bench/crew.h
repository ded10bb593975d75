#pragma once

#include "core/machine/placement.h"

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace latscope::bench {

/// A thread pinned to each of some CPUs, asleep between jobs.
class Crew {
public:
    /// `rank` is the CPU's position among those that run the job.
    using Job = std::function<void(std::size_t rank)>;

    Result<void> start(const Placement& placement, const std::vector<CpuId>& cpus);

    /// Starts the job on all these different CPUs together, and waits until all have finished.
    void run(const std::vector<CpuId>& cpus, const Job& job);

private:
    struct Worker {
        std::mutex mutex;
        std::condition_variable_any wake;
        std::function<void()> task;
        std::jthread thread; ///< last, so that it ends before the rest

        void work(const std::stop_token& stop);
    };

    std::map<CpuId, Worker> workers_;
};

} // namespace latscope::bench
