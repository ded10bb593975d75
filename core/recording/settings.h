#pragma once

#include "core/recording/contents.h"

namespace latscope {

/// The machine's settings that change results, where it shows them: "governor", "energy_preference", "boost",
/// "power_source", "huge_pages", "smt" and "numa_balancing".
Properties readSettings(const Path& sysroot = {});

} // namespace latscope
