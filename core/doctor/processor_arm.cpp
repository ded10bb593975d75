#include "core/doctor/processor.h"

namespace latscope {

// Arm hides its PMU's identification from user mode, and has no hypervisor signature.
void askProcessor(Evidence& /*evidence*/) {}

} // namespace latscope
