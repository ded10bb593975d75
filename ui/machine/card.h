#pragma once

#include "ui/machine/charts.h"

namespace latscope::bench {

/// One benchmark's title, chart and footnotes.
struct Card {
    Benchmark benchmark = Benchmark::Ladder;
    const BenchResults& results;
    std::optional<double> presentGbps;
    QString absence = "Not measured"; ///< stands in for a chart that has no results
    bool everyFootnote = false;       ///< otherwise only the weightiest, with the rest for the pointer

    HitTest paint(QPainter& painter, const QRectF& frame, const Theme& theme) const;
};

/// What the benchmark tells, in a sentence.
QString purposeOf(Benchmark benchmark);

} // namespace latscope::bench
