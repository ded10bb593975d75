#pragma once

#include "core/base/time.h"

namespace latscope {

/// The processor time that all of this process's threads have used.
Duration processCpuTime();

} // namespace latscope
