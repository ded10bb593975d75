#include "app/window/commands.h"

namespace latscope {

/// Even a service has a desktop to draw on, though nobody sees it.
bool hasDisplay() {
    return true;
}

} // namespace latscope
