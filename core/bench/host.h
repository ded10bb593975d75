#pragma once

// What the benchmarks ask of the operating system.

#include "core/base/files.h"
#include "core/base/result.h"

namespace latscope {

/// Text that tells this host from others with the same hardware.
std::string hostIdentity();

Result<Path> keptResultsDirectory();

} // namespace latscope
