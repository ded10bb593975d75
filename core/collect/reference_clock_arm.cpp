#include "core/collect/reference_clock.h"

namespace latscope {

double measureReferenceGhz() {
    return 0;
}

} // namespace latscope
