#pragma once

#include "core/doctor/report.h"

namespace latscope {

enum class ReportFormat : std::uint8_t { Table, JsonLine, Markdown };
constexpr auto namesOf(ReportFormat) {
    return names("table", "json", "markdown");
}

/// Tables are wrapped to `width` columns.
std::string renderReport(const Report& report, ReportFormat format, std::size_t width = 100);

} // namespace latscope
