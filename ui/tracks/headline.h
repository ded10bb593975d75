#pragma once

#include "ui/tracks/paint_frame.h"

namespace latscope {

struct HeadlineFigure {
    QString title;
    QString number; ///< a dash if there is no value
    QString symbol;
    QString explanation;

    bool operator==(const HeadlineFigure&) const = default;
};

/// The metrics that say most about this recording, the best first: a program's if one was counted.
std::vector<std::pair<Metric, Scope>> leadingMetrics(History& history);

/// A metric over all units of a scope: their weighted mean, or their sum for a flow.
Result<Cell> overallCell(History& history, Metric metric, Scope scope, TimeRange range);

/// Up to five numbers that describe a range.
Result<std::vector<HeadlineFigure>> readHeadline(History& history, TimeRange range);

int headlineHeight(const Theme& theme);
/// Draws as many as fit, and returns their boxes.
std::vector<QRectF> paintHeadline(QPainter& painter, const QRectF& area, const std::vector<HeadlineFigure>& figures,
                                  const Theme& theme);

/// "Synthetic data" or "Emulated data"; empty for a real machine's.
QString provenanceOf(const Contents& contents);
/// Draws that at the right end of `row`, and returns the width that it took.
double paintProvenance(QPainter& painter, const QRectF& row, const Contents& contents, const Theme& theme);

/// The sources of all plans, in lower case.
QString describeMethod(const Contents& contents);
/// "12.0 s to 15.5 s"
QString describeRange(TimeRange range);

} // namespace latscope
