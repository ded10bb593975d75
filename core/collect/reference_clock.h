#pragma once

namespace latscope {

/// The rate of the clock that reference cycles and MPERF count, timed against the system's. 0 where there is none.
double measureReferenceGhz();

} // namespace latscope
