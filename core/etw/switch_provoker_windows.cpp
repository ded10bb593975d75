#include "core/etw/switch_provoker_windows.h"

namespace latscope::etw {

SwitchProvoker::SwitchProvoker(const Placement& placement, const CpuSet& cpus) {
    for (const CpuId cpu : cpus) {
        Sleeper& sleeper = sleepers_.emplace_back();
        sleeper.thread = std::jthread([this, &placement, cpu, bell = sleeper.bell.get()] {
            // It must displace whatever is running, and it runs for a microsecond.
            ::SetThreadPriority(::GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
            if (placement.pinThisThread(cpu))
                while (!leaving_)
                    ::WaitForSingleObject(bell, INFINITE);
        });
    }
}

SwitchProvoker::~SwitchProvoker() {
    leaving_ = true;
    provoke();
}

void SwitchProvoker::provoke() const {
    for (const Sleeper& sleeper : sleepers_)
        ::SetEvent(sleeper.bell.get());
}

} // namespace latscope::etw
