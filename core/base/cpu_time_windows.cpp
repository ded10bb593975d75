#include "core/base/cpu_time.h"

#include "core/base/win32_windows.h"

namespace latscope {

Duration processCpuTime() {
    FILETIME created{}, exited{}, kernel{}, user{};
    ::GetProcessTimes(::GetCurrentProcess(), &created, &exited, &kernel, &user);
    return toDuration(kernel) + toDuration(user);
}

} // namespace latscope
