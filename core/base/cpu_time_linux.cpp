#include "core/base/cpu_time.h"

#include <ctime>

namespace latscope {

Duration processCpuTime() {
    timespec time{};
    ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

} // namespace latscope
