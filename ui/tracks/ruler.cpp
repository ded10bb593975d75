#include "ui/tracks/ruler.h"

#include "core/base/text.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

/// A flag for each marker, with as much of its text as fits before the next.
void paintMarkerFlags(QPainter& painter, const QRectF& row, const PaintFrame& frame) {
    const Theme& theme = frame.theme;
    std::vector<std::pair<double, const Marker*>> shown;
    for (const Marker& marker : frame.contents().markers)
        if (const double x = frame.axis.x(marker.time);
            x >= (shown.empty() ? frame.axis.left : shown.back().first + 2) && x <= frame.axis.right())
            shown.emplace_back(x, &marker);
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const double x = shown[i].first;
        const double limit = i + 1 < shown.size() ? shown[i + 1].first - 2 : row.right() - 2;
        const QString text = toQt(printable(shown[i].second->text));
        const QRectF flag(x, row.top(), std::min(textWidth(text, theme.caption) + 10, limit - x), row.height());
        if (flag.width() >= 10)
            painter.fillRect(flag, theme.tint(theme.text, 0.1));
        if (flag.width() >= std::min(textWidth(text, theme.caption) + 9, 2.0 * theme.line()))
            drawLabel(painter, flag.adjusted(5, 0, -4, 0), text, theme.caption, theme.text);
        drawHairline(painter, flag.topLeft(), flag.bottomLeft(), theme.text);
    }
}

} // namespace

int rulerHeight(const Contents& contents, const Theme& theme) {
    return (contents.markers.empty() ? 1 : 2) * theme.line() + spacing;
}

void paintRuler(QPainter& painter, const QRectF& area, const PaintFrame& frame) {
    const Theme& theme = frame.theme;
    const double line = theme.line();
    for (const Tick& tick : frame.axis.ticks(theme)) {
        const double x = frame.axis.x(Duration(std::llround(tick.value * 1e9)));
        drawHairline(painter, {x, area.bottom() - 5}, {x, area.bottom()}, theme.tint(theme.text, 0.35));
        drawLabel(painter, {x - 3 * line, area.bottom() - line - 5, 6 * line, line}, tick.label, theme.caption,
                  theme.secondaryText, Qt::AlignHCenter);
    }
    drawHairline(painter, {area.left(), area.bottom() - 1}, {area.right(), area.bottom() - 1}, theme.hairline);
    paintMarkerFlags(painter, {area.left(), area.top() + 3, area.width(), line}, frame);
}

QString formatLength(Duration length) {
    if (length >= 1min)
        return toQt(formatDuration(std::chrono::round<std::chrono::seconds>(length)));
    const double seconds = toSeconds(length);
    return seconds < 0.9995 ? toQt(formatFigure(1000 * seconds)) + " ms" : toQt(formatFigure(seconds)) + " s";
}

} // namespace latscope
