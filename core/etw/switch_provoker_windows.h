#pragma once

#include "core/base/win32_windows.h"
#include "core/machine/placement.h"

#include <atomic>
#include <deque>
#include <thread>

namespace latscope::etw {

/// A sleeping thread on each CPU, whose waking is a context switch there.
class SwitchProvoker {
public:
    SwitchProvoker(const Placement& placement, const CpuSet& cpus);
    SwitchProvoker(const SwitchProvoker&) = delete;
    SwitchProvoker& operator=(const SwitchProvoker&) = delete;
    ~SwitchProvoker();

    void provoke() const;

private:
    struct Sleeper {
        UniqueHandle bell = makeBell();
        std::jthread thread;
    };

    std::atomic<bool> leaving_ = false;
    std::deque<Sleeper> sleepers_;
};

} // namespace latscope::etw
