#pragma once

#include "ui/report/pictures.h"

namespace latscope {

/// One page with the pictures, the summary, the markers, the findings and the machine's benchmarks.
Result<QByteArray> htmlReport(History& history, const TimelineExtract& extract, const Progress& progress = {});

} // namespace latscope
