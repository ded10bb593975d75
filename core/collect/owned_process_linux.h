#pragma once

#include "core/collect/counter_host.h"

namespace latscope {

/// Refuses a process that the real user could not trace. Root may count any.
Result<std::unique_ptr<MeasuredProcess>> findOwnedProcess(ProcessId process);

} // namespace latscope
