#pragma once

#include "core/capture/notice.h"

#include <optional>

namespace latscope {

/// Why pkexec did not run the helper, from its exit status and standard error. Nothing if it did.
std::optional<Notice> explainPkexec(int exitStatus, std::string_view errors);

} // namespace latscope
