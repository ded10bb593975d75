#pragma once

#include "core/capture/notice.h"

#include <optional>

namespace latscope {

/// Asks for this process's passwords on its terminal, for as long as it lives. pkexec has such an agent built in, but
/// polkit 122 rejects every password given to that one with "No session for cookie".
class TerminalAgent {
public:
    /// Returns once the agent is ready, or has failed; pkexec then says what is wrong.
    TerminalAgent();
    ~TerminalAgent();
    TerminalAgent(const TerminalAgent&) = delete;
    TerminalAgent& operator=(const TerminalAgent&) = delete;

private:
    int pid_ = -1;
};

/// Why pkexec did not run the helper, from its exit status and standard error. Nothing if it did.
std::optional<Notice> explainPkexec(int exitStatus, std::string_view errors);

} // namespace latscope
