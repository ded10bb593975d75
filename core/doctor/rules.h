#pragma once

#include "core/doctor/report.h"
#include "core/plan/plan.h"

namespace latscope {

/// All that the rules may look at.
struct Situation {
    const Plan& plan;
    const Evidence& evidence;
    const Platform& platform;
};

/// What evidence makes of the cause that a plan gave.
struct Explanation {
    Cause cause{};
    std::vector<std::string> evidence;
    bool privilegeMayHelp = false;
};

// The rules for a machine that runs Linux. They are pure, and built everywhere, since that machine may be remote.
namespace linux_rules {

Explanation explain(Cause cause, Capability capability, const Situation& situation);
Circumstances circumstancesOf(const Situation& situation);
std::vector<Note> notesOn(const Situation& situation);

} // namespace linux_rules

// The same for evidence from Windows.
namespace windows_rules {

Explanation explain(Cause cause, Capability capability, const Situation& situation);
Circumstances circumstancesOf(const Situation& situation);
std::vector<Note> notesOn(const Situation& situation);

} // namespace windows_rules
} // namespace latscope
