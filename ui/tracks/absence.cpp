#include "ui/tracks/absence.h"

#include "ui/theme/wording.h"

#include <QObject>
#include <QPaintEngine>
#include <QPainter>

namespace latscope {

Blank blankOf(const Cell& cell, const Series& series, const Contents& contents, Duration time) {
    if (cell.recorded)
        return cell.gap == Gap::LowTraffic ? Blank::Idle
               : cell.gap == Gap::Offline  ? Blank::Offline
                                           : Blank::NotCounted;
    const Segment* segment = segmentAt(contents, time);
    if (!segment)
        return Blank::Nothing;
    const bool offline = series.scope == Scope::Cpu && segment->plan->machine.offline.contains(CpuId(series.id));
    return offline ? Blank::Offline : Blank::Unsupported;
}

QString labelOf(Blank blank) {
    switch (blank) {
    case Blank::Nothing: return QObject::tr("no data");
    case Blank::Unsupported: return QObject::tr("not measured");
    case Blank::Offline: return QObject::tr("offline");
    case Blank::NotCounted: return QObject::tr("no sample");
    case Blank::Idle: return QObject::tr("idle");
    case Blank::Lost: return QObject::tr("samples lost");
    }
    return {};
}

QString describeCell(const Cell& cell, const Series& series, const Contents& contents, Duration time) {
    const Unit unit = infoOf(series.metric).unit;
    if (cell.hasValue()) {
        const QString mean = formatValue(cell.mean, unit);
        const QString low = formatNumber(cell.minimum, unit);
        const QString high = formatNumber(cell.maximum, unit);
        return low == high ? mean : QObject::tr("%1 (%2 to %3)").arg(mean, low, high);
    }
    if (cell.recorded)
        return toQt(describe(cell.gap));
    const Blank blank = blankOf(cell, series, contents, time);
    if (blank != Blank::Unsupported)
        return labelOf(blank);
    const Plan& plan = *segmentAt(contents, time)->plan;
    if (const Refusal* why = plan.measures(series.metric) ? nullptr : plan.whyAbsent(series.metric))
        return QObject::tr("not measured: %1").arg(toQt(describe(why->cause)));
    return labelOf(blank);
}

QImage patternOf(Blank blank, const Theme& theme) {
    const auto grey = [&](double share) { return theme.tint(theme.text, share).rgb(); };
    const auto pixelAt = [&](int x, int y) {
        const bool rising = (x + y) % patternSide == 0;
        switch (blank) {
        case Blank::Nothing: return grey(0);
        case Blank::Unsupported: return grey(x % 4 == 0 && y % 4 == 0 ? 0.36 : 0);
        case Blank::Offline: return grey(rising || x == y ? 0.5 : 0.2);
        case Blank::NotCounted: return grey(rising ? 0.36 : 0.04);
        case Blank::Idle: return grey(0.09);
        case Blank::Lost: return theme.tint(theme.danger, (x + y) % 4 < 2 ? 1 : 0.45).rgb();
        }
        return grey(0);
    };
    QImage pattern(patternSide, patternSide, QImage::Format_RGB32);
    for (int y = 0; y < patternSide; ++y)
        for (int x = 0; x < patternSide; ++x)
            pattern.setPixel(x, y, pixelAt(x, y));
    return pattern;
}

void fillBlank(QPainter& painter, const QRectF& box, Blank blank, const Theme& theme) {
    const QImage pattern = patternOf(blank, theme);
    if (painter.paintEngine()->type() != QPaintEngine::SVG) {
        painter.fillRect(box, pattern);
        return;
    }
    // Qt's SVG writer knows no textures.
    QImage tiled(box.toAlignedRect().size(), QImage::Format_RGB32);
    QPainter(&tiled).fillRect(tiled.rect(), pattern);
    painter.drawImage(box, tiled);
}

} // namespace latscope
