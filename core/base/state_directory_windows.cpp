#include "core/base/state_directory.h"

#include <cstdlib>

namespace latscope {

Path stateDirectory() {
    const wchar_t* local = ::_wgetenv(L"LOCALAPPDATA");
    return local != nullptr && Path(local).is_absolute() ? Path(local) / "latscope" : Path();
}

} // namespace latscope
