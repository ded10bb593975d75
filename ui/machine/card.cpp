#include "ui/machine/card.h"

#include "core/bench/wording.h"
#include "ui/theme/wording.h"

#include <QPainter>

#include <cmath>

namespace latscope::bench {
namespace {

struct Footnote {
    QString text;
    bool isWarning = false;
};

/// The weightiest first.
std::vector<Footnote> footnotesOf(const Conditions& conditions) {
    std::vector<Footnote> footnotes;
    footnotes.reserve(conditions.warnings.size() + conditions.notes.size() + 1);
    for (const auto& warning : conditions.warnings)
        footnotes.push_back({toQt(warning), true});
    for (const auto& note : conditions.notes)
        footnotes.push_back({toQt(note)});
    footnotes.push_back({toQt(describeMethod(conditions))});
    return footnotes;
}

/// Paints at the bottom of `area`, and returns the room that it took.
QRectF paintFootnotes(QPainter& painter, const QRectF& area, const std::vector<Footnote>& footnotes, bool every,
                      const Theme& theme) {
    const auto colorOf = [&](const Footnote& each) { return each.isWarning ? theme.warning : theme.secondaryText; };
    QRectF taken(area.left(), area.bottom(), area.width(), 0);
    if (!every) {
        taken.setTop(area.bottom() - theme.line());
        const auto more = std::ranges::count(footnotes, true, &Footnote::isWarning) - 1;
        drawLabel(painter, taken, footnotes.front().text + (more > 0 ? QString(" (%1 more)").arg(more) : ""),
                  theme.caption, colorOf(footnotes.front()));
        return taken;
    }
    painter.setFont(theme.caption);
    const auto heightOf = [&](const Footnote& each) {
        return painter.boundingRect(area, Qt::TextWordWrap, each.text).height() + 2;
    };
    for (const Footnote& each : footnotes)
        taken.setTop(taken.top() - heightOf(each));
    QRectF free = taken;
    for (const Footnote& each : footnotes) {
        painter.setPen(colorOf(each));
        painter.drawText(free, Qt::TextWordWrap, each.text);
        free.setTop(free.top() + heightOf(each));
    }
    return taken;
}

/// The outline of the chart to come, too plain to be taken for data.
void paintEmblem(QPainter& painter, const QRectF& box, Benchmark benchmark, const Theme& theme) {
    const auto at = [&](double x, double y) { return box.bottomLeft() + QPointF(x * box.width(), -y * box.height()); };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.tint(theme.accent, 0.55), 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    QPolygonF outline;
    if (benchmark == Benchmark::Ladder)
        for (int step = 0; step < 4; ++step)
            outline << at(0.34 * step - 0.14, step / 3.0) << at(0.34 * step + 0.12, step / 3.0);
    if (benchmark == Benchmark::Loaded)
        for (int step = 0; step <= 24; ++step)
            outline << at(step / 20.0 - 0.1, 0.12 * step / 24 + 0.88 * std::pow(step / 24.0, 6));
    painter.drawPolyline(outline);

    const int cells = benchmark == Benchmark::Numa ? 2 : benchmark == Benchmark::CoreToCore ? 4 : 0;
    painter.setPen(Qt::NoPen);
    for (int row = 0; row < cells; ++row)
        for (int column = 0; column < cells; ++column) {
            const bool near = row * 2 / cells == column * 2 / cells;
            painter.setBrush(theme.tint(theme.accent, near ? 0.55 : 0.2));
            const QRectF cell(at(double(column) / cells, 1 - double(row) / cells), box.size() / cells);
            painter.drawRoundedRect(cell.adjusted(1, 1, -1, -1), 2, 2);
        }
    painter.restore();
}

void paintAbsence(QPainter& painter, const QRectF& area, const Card& card, const Theme& theme) {
    const double line = theme.line();
    const double middle = area.center().y();
    paintEmblem(painter, {area.center().x() - 1.7 * line, middle - 3.6 * line, 3.4 * line, 3.4 * line}, card.benchmark,
                theme);
    drawLabel(painter, {area.left(), middle + 0.7 * line, area.width(), line}, purposeOf(card.benchmark), theme.body,
              theme.text, Qt::AlignHCenter);
    drawLabel(painter, {area.left(), middle + 1.9 * line, area.width(), line}, card.absence, theme.caption,
              theme.secondaryText, Qt::AlignHCenter);
}

} // namespace

QString purposeOf(Benchmark benchmark) {
    return toQt(names("How long a load takes as the working set outgrows each cache",
                      "Latency and bandwidth from each node's CPUs to each node's memory",
                      "How long a cache line takes to move from one CPU to another",
                      "How memory latency climbs as bandwidth nears its limit")
                    .at(raw(benchmark)));
}

HitTest Card::paint(QPainter& painter, const QRectF& frame, const Theme& theme) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.hairline);
    painter.drawRoundedRect(frame.adjusted(0.5, 0.5, -0.5, -0.5), spacing, spacing);
    painter.restore();

    QRectF area = frame.adjusted(2 * spacing, 1.25 * spacing, -2 * spacing, -spacing);
    QRectF heading(area.topLeft(), QSizeF(area.width(), theme.line()));
    const QString title = toQt(latscope::titleOf(benchmark));
    drawLabel(painter, heading, title, theme.strong, theme.text);
    const Conditions* conditions = results.conditionsOf(benchmark);
    if (conditions == nullptr) {
        paintAbsence(painter, area.adjusted(0, theme.line(), 0, 0), *this, theme);
        return {};
    }

    const auto footnotes = footnotesOf(*conditions);
    const QRectF footer = paintFootnotes(painter, area, footnotes, everyFootnote, theme);
    area.setTop(heading.bottom() + spacing / 2.0);
    area.setBottom(footer.top() - spacing / 2.0);
    const QRectF legend = heading.adjusted(textWidth(title, theme.strong) + 2 * spacing, 0, 0, 0);
    const Canvas canvas{painter, theme, area, legend, results.machine, presentGbps};
    const HitTest chart = results.visit(benchmark, [&](const auto& result) { return paintChart(canvas, *result); });

    Hit about{{}, purposeOf(benchmark)};
    for (const Footnote& footnote : footnotes)
        about.text += (about.text.isEmpty() ? "" : "\n") + footnote.text;
    return [=](const QPointF& pointer) -> std::optional<Hit> {
        if (footer.contains(pointer) || heading.contains(pointer))
            return about;
        return chart ? chart(pointer) : std::nullopt;
    };
}

} // namespace latscope::bench
