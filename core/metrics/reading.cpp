#include "core/metrics/reading.h"

namespace latscope {

std::string_view describe(Gap gap) {
    switch (gap) {
    case Gap::None: break;
    case Gap::LowTraffic: return "idle, or too few events to tell";
    case Gap::NotScheduled: return "its counters got no turn in this interval";
    case Gap::NotSampled: return "not sampled in this interval";
    case Gap::CounterGlitch: return "a counter jumped or ran backwards";
    case Gap::Offline: return "offline";
    }
    return {};
}

} // namespace latscope
