#pragma once

#include <QLabel>

namespace latscope {

/// A label that wraps, and never takes its text for markup. `role` is as for setRole().
QLabel* wrappingLabel(const QString& text = {}, const char* role = "");

} // namespace latscope
