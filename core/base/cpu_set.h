#pragma once

#include "core/base/ids.h"
#include "core/base/result.h"

#include <set>

namespace latscope {

using CpuSet = std::set<CpuId>;

/// Reads the kernel's list form, "0-7,16". Spaces may stand around or in place of the commas.
Result<CpuSet> parseCpuList(std::string_view text);

std::string formatCpuList(const CpuSet& cpus);

} // namespace latscope
