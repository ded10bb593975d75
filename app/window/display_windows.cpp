#include "app/window/commands.h"

namespace latscope {

/// Even a service has a desktop to draw on, though nobody sees it.
bool hasDisplay() {
    return true;
}

/// The usual platform always starts, and Qt's offscreen one finds no fonts on Windows.
void doWithoutDisplay() {}

} // namespace latscope
