#include "ui/diagnostics/topology_view.h"

#include "ui/theme/wording.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace latscope {

TopologyView::TopologyView() {
    setAccessibleName(tr("Topology"));
    setMinimumHeight(6 * Theme::current().line());
}

void TopologyView::showMachine(const Machine& machine) {
    machine_ = machine;
    cpus_.clear();
    for (const Cpu& cpu : machine.cpus)
        cpus_.emplace(cpu.id, cpu);
    setAccessibleDescription(tr("Online CPUs: %1. Offline CPUs: %2.")
                                 .arg(toQt(formatCpuList(machine.online())),
                                      machine.offline.empty() ? tr("none") : toQt(formatCpuList(machine.offline))));
    update();
}

TopologyMap TopologyView::arrange() const {
    const Theme& theme = Theme::current();
    const int reserved = machine_.offline.empty() ? 0 : theme.line() + 2 * spacing;
    // With few CPUs, tiles as large as fit would outshout the findings.
    const int tallest = machine_.cpus.size() > 8 ? height() : (machine_.hasSmt() ? 7 : 5) * theme.line();
    return {machine_, QRectF(0, 0, width(), std::min(height() - reserved, tallest)), theme};
}

void TopologyView::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    const TopologyMap map = arrange();
    map.paint(painter, theme, [&](CpuId id) {
        const Cpu& cpu = cpus_.at(id);
        const QColor color = theme.series(cpu.kind == CoreKind::Efficiency ? 2 : 0);
        return TopologyMap::Tile{theme.tint(color, cpu.allowed ? 0.3 : 0.12)};
    });
    if (!machine_.offline.empty())
        paintOffline(painter, QRectF(spacing, map.height() + spacing, width() - 2 * spacing, theme.line() + 4), theme);
}

/// The kernel forgets where an offline CPU sits, so these stand apart from the sockets.
void TopologyView::paintOffline(QPainter& painter, QRectF row, const Theme& theme) const {
    const QString title = tr("Offline");
    drawLabel(painter, row, title, theme.caption, theme.secondaryText);
    row.setLeft(row.left() + std::ceil(textWidth(title, theme.caption)) + spacing);
    const auto paintTile = [&](const QRectF& tile, const QString& text) {
        painter.fillRect(tile, QBrush(theme.tint(theme.text, 0.2), Qt::BDiagPattern));
        painter.setPen(theme.hairline);
        painter.drawRect(tile.adjusted(0, 0, -1, -1));
        drawLabel(painter, tile, text, theme.caption, theme.text, Qt::AlignHCenter);
    };
    const double pitch = 2 * theme.line();
    if (double(machine_.offline.size()) * pitch > row.width())
        return paintTile(row, tr("CPUs %1").arg(toQt(formatCpuList(machine_.offline))));
    row.setWidth(pitch - 3);
    for (const CpuId cpu : machine_.offline) {
        paintTile(row, QString::number(raw(cpu)));
        row.translate(pitch, 0);
    }
}

QString TopologyView::describeCpu(const Cpu& cpu) const {
    QStringList lines{tr("Socket %1, NUMA node %2, core %3").arg(raw(cpu.socket)).arg(raw(cpu.node)).arg(cpu.core)};
    if (cpu.kind != CoreKind::Uniform)
        lines << (cpu.kind == CoreKind::Performance ? tr("Performance core") : tr("Efficiency core"));
    int level = 0;
    for (const auto bytes : {cpu.l1Bytes, cpu.l2Bytes, cpu.l3Bytes})
        if (++level; bytes != 0)
            lines << tr("L%1: %2").arg(level).arg(locale().formattedDataSize(qint64(bytes), 1));
    if (!cpu.allowed)
        lines << tr("Outside latscope's cpuset");
    return plainToolTip(lines.join('\n'), tr("CPU %1").arg(raw(cpu.id)));
}

bool TopologyView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto cpu = arrange().cpuAt(help->pos());
    QToolTip::showText(help->globalPos(), cpu ? describeCpu(cpus_.at(*cpu)) : QString(), this);
    return true;
}

} // namespace latscope
