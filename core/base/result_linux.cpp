#include "core/base/result.h"

#include <cerrno>

namespace latscope {

Error systemFailure(std::string_view what) {
    const std::error_code code(errno, std::generic_category());
    return {fmt::format("{}: {}", what, code.message()), code};
}

} // namespace latscope
