#pragma once

#include "ui/details/study.h"
#include "ui/theme/theme.h"

namespace latscope {

/// Counts on a logarithmic scale, so that a lone interval shows beside a million.
void paintHistogram(QPainter& painter, const QRectF& area, const Study& study, const Theme& theme);

/// Each socket's latency against its bandwidth.
void paintClouds(QPainter& painter, const QRectF& area, const Study& study, const Theme& theme);

} // namespace latscope
