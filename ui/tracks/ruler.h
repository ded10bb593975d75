#pragma once

#include "ui/tracks/paint_frame.h"

namespace latscope {

/// One line of ticks, under a line of markers if the recording has any.
int rulerHeight(const Contents& contents, const Theme& theme);
void paintRuler(QPainter& painter, const QRectF& area, const PaintFrame& frame);

/// A length of time to three figures, or to the second from a minute up.
QString formatLength(Duration length);

} // namespace latscope
