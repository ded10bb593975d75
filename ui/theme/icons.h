#pragma once

#include <QIcon>

namespace latscope {

/// resources/icons/NAME.svg, with its "currentColor" in the theme's text colour, whichever theme is in force.
QIcon themedIcon(std::string_view name);

} // namespace latscope
