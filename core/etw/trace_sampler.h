#pragma once

#include "core/collect/sampler.h"
#include "core/etw/trace_host.h"

namespace latscope::etw {

/// Plans a request from the machine's profile sources, refines the plan by trial, and keeps its trace running. The
/// host must outlive the sampler.
Result<std::unique_ptr<Sampler>> openTrace(TraceHost& host, const Request& request);

} // namespace latscope::etw
