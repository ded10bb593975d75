#pragma once

#include <string_view>

namespace latscope {

std::string_view version();

} // namespace latscope
