#pragma once

#include "core/base/time.h"
#include "ui/theme/theme.h"

#include <vector>

namespace latscope {

/// Maps values to positions from 0 to 1.
struct Scale {
    double low = 0;
    double high = 1;
    bool logarithmic = false; ///< needs low > 0

    /// Not clamped.
    [[nodiscard]] double share(double value) const;
    [[nodiscard]] double valueAt(double share) const;
    [[nodiscard]] double x(double value, const QRectF& plot) const { return plot.left() + share(value) * plot.width(); }
    [[nodiscard]] double y(double value, const QRectF& plot) const {
        return plot.bottom() - share(value) * plot.height();
    }
    bool operator==(const Scale&) const = default;
};

struct Tick {
    double value = 0;
    QString label;
};

/// The least 1, 2 or 5 times a power of ten that is not below `least`.
double niceStep(double least);

/// A linear scale with round ends that holds the range in about `steps` steps.
Scale niceScale(double low, double high, int steps = 4);

/// Round values inside the scale, at most `most` of them. Large ones are labelled as "20k" or "1.5M".
std::vector<Tick> ticksOf(const Scale& scale, int most);

/// Round times, valued in seconds and labelled as on a clock: "12.5 s", "1:30", "1:02:00".
std::vector<Tick> timeTicks(Duration from, Duration to, int most);

/// A time since the start, with the decimals that `resolution` calls for.
QString formatElapsed(Duration time, Duration resolution);

/// Grid lines across `plot`, with labels to its left.
void paintLeftAxis(QPainter& painter, const QRectF& plot, const Scale& scale, const std::vector<Tick>& ticks,
                   const Theme& theme);
/// Grid lines up `plot`, with labels below it.
void paintBottomAxis(QPainter& painter, const QRectF& plot, const Scale& scale, const std::vector<Tick>& ticks,
                     const Theme& theme);

} // namespace latscope
