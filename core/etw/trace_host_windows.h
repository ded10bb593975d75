#pragma once

#include "core/etw/trace_host.h"

namespace latscope::etw {

std::unique_ptr<TraceHost> makeSystemTraceHost();

/// Needs no trace, and changes nothing.
SourceList listProfileSources();

/// Removes every other privilege from this process for good.
Result<void> keepOnlyProfilingPrivilege();

/// Stops the trace if this process is running one. It is fit for a crash handler.
void stopOwnTrace();

} // namespace latscope::etw
