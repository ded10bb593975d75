#pragma once

#include "core/capture/helper_process.h"

#include <vector>

namespace latscope {

/// Refuses a destination that ssh could take for an option, or pass to a shell through a ProxyCommand.
Result<void> checkSshHost(std::string_view host);

/// Runs the helper on `how.host` with the user's own ssh. The remote command is fixed text.
std::vector<std::string> sshCommandLine(const HelperLaunch& how);

/// What became of that command, from ssh's exit status and standard error.
Notice explainSsh(const HelperLaunch& how, int exitStatus, std::string_view errors);

} // namespace latscope
