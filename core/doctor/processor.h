#pragma once

#include "core/doctor/evidence.h"

namespace latscope {

/// Fills in what the running processor says about a hypervisor and its own PMU.
void askProcessor(Evidence& evidence);

} // namespace latscope
