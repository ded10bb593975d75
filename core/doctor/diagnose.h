#pragma once

#include "core/doctor/report.h"
#include "core/plan/plan.h"

namespace latscope {

/// Turns a helper's plan and evidence from the same machine into a report. Pure. The plan may be a trial's or any
/// capture's: what it leaves out by choice, or for a short interval, counts as available.
Report diagnose(const Plan& plan, const Evidence& evidence);

/// The same without a trial, so nothing is known to work. This is what --sysroot gives.
Report predict(const Machine& machine, const Evidence& evidence);

/// Fills what `fresh` could not try for want of permission with what an earlier, authorised trial found.
void keepAuthorisedFindings(Report& fresh, const Report& earlier);

/// Every group of hardware counters, at an interval that gives them all their turns.
Request trialRequest();

} // namespace latscope
