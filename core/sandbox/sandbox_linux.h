#pragma once

#include "core/base/result.h"

namespace latscope {

/// Gives up everything that counting does not need. It must run before any thread starts or any input is read.
/// docs/security.md says what is left.
Result<void> confineHelper();

/// Gives up the last capability too.
Result<void> dropCapabilities();

/// Allows only the system calls that the helper makes.
Result<void> restrictSystemCalls();

} // namespace latscope
