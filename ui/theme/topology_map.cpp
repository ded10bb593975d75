#include "ui/theme/topology_map.h"

#include <QCoreApplication>
#include <QPainter>

#include <cmath>

namespace latscope {

class TopologyMap::Arranger {
    Q_DECLARE_TR_FUNCTIONS(TopologyMap)

public:
    Arranger(const Machine& machine, const QRectF& area, const Theme& theme) : area_(area), line_(theme.line()) {
        const Cpu* previous = nullptr;
        for (const Cpu& cpu : machine.cpus) {
            const bool newSocket = !previous || previous->socket != cpu.socket;
            const bool newGroup = newSocket || previous->l3 != cpu.l3 || previous->kind != cpu.kind;
            if (newSocket)
                sockets_.push_back({cpu.socket});
            auto& groups = sockets_.back().groups;
            if (newGroup)
                groups.push_back({nameOfGroup(cpu)});
            if (newGroup || previous->core != cpu.core)
                groups.back().cores.emplace_back();
            groups.back().cores.back().push_back(cpu.id);
            groups.back().threads = std::max(groups.back().threads, groups.back().cores.back().size());
            previous = &cpu;
        }
    }

    /// Tries ever smaller tiles, with the sockets in one column or several, until all fit.
    void fit(TopologyMap& map) const {
        for (int side = 4 * int(line_); side >= 2; side -= 1 + side / 16)
            for (std::size_t columns = 1; columns <= sockets_.size(); columns *= 2)
                if (arrange(map, side, columns))
                    return;
    }

private:
    struct Group {
        QString name;
        std::vector<std::vector<CpuId>> cores;
        std::size_t threads = 1;
    };
    struct Socket {
        SocketId id{};
        std::vector<Group> groups;
    };

    static QString nameOfGroup(const Cpu& cpu) {
        if (cpu.kind == CoreKind::Uniform)
            return tr("L3 group %1").arg(cpu.l3);
        return cpu.kind == CoreKind::Performance ? tr("P-cores") : tr("E-cores");
    }

    bool arrange(TopologyMap& map, double side, std::size_t columns) const {
        map.tiles_.clear();
        map.frames_.clear();
        map.captions_.clear();
        const double width = std::floor((area_.width() - double(columns - 1) * spacing) / double(columns));
        double top = area_.top();
        double bottom = top;
        for (std::size_t i = 0; i < sockets_.size(); ++i) {
            if (i > 0 && i % columns == 0)
                top = bottom + spacing;
            const QRectF frame(area_.left() + double(i % columns) * (width + spacing), top, width, 0);
            bottom = std::max(bottom, arrangeSocket(map, sockets_[i], frame, side));
        }
        map.height_ = bottom - area_.top();
        return map.height_ <= area_.height() && 1.3 * side <= width - 2 * spacing;
    }

    double arrangeSocket(TopologyMap& map, const Socket& socket, QRectF frame, double side) const {
        const QRectF inner = frame.adjusted(spacing, spacing / 2.0, -spacing, 0);
        map.captions_.push_back(
            {{inner.topLeft(), QSizeF(inner.width(), line_)}, tr("Socket %1").arg(raw(socket.id)), true});
        const double gap = side >= 12 ? 3 : 1;
        double pitch = std::round(1.3 * side) + gap;
        const auto fitting = std::max<std::size_t>(1, std::size_t((inner.width() + gap) / pitch));
        const bool named = socket.groups.size() > 1 && (side >= 0.7 * line_ || socket.groups.size() == 2);
        QPointF corner(inner.left(), inner.top() + line_ + 2);
        double bottom = corner.y();
        for (const Group& group : socket.groups) {
            const std::size_t rows = (group.cores.size() + fitting - 1) / fitting;
            const std::size_t across = (group.cores.size() + rows - 1) / rows;
            if (socket.groups.size() == 1) // it may widen to fill the socket
                pitch = std::max(pitch, std::min(std::floor((inner.width() + gap) / double(across)), 2 * side + gap));
            const double width = std::max(double(across) * pitch - gap, named ? 4 * line_ : 0);
            if (corner.x() > inner.left() && corner.x() + width > inner.right())
                corner = {inner.left(), bottom + 2 * gap};
            if (named)
                map.captions_.push_back({{corner, QSizeF(width, line_)}, group.name});
            const double top = corner.y() + (named ? line_ : 0);
            const double rowPitch = double(group.threads) * (side + 1) - 1 + gap;
            for (std::size_t core = 0; core < group.cores.size(); ++core) {
                const std::size_t row = core / across;
                QRectF tile(corner.x() + double(core % across) * pitch, top + double(row) * rowPitch, pitch - gap,
                            side);
                for (const CpuId cpu : group.cores[core]) {
                    map.tiles_.emplace_back(cpu, tile);
                    tile.translate(0, side + 1);
                }
            }
            bottom = std::max(bottom, top + double(rows) * rowPitch - gap);
            corner.rx() += width + 2 * gap + 2;
        }
        frame.setBottom(bottom + spacing);
        map.frames_.push_back(frame);
        return frame.bottom();
    }

    QRectF area_;
    double line_;
    std::vector<Socket> sockets_;
};

TopologyMap::TopologyMap(const Machine& machine, const QRectF& area, const Theme& theme) {
    Arranger(machine, area, theme).fit(*this);
}

void TopologyMap::paint(QPainter& painter, const Theme& theme, const std::function<Tile(CpuId)>& tileOf) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.hairline);
    painter.setBrush(theme.surface);
    for (const QRectF& frame : frames_)
        painter.drawRoundedRect(frame.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const Caption& caption : captions_)
        drawLabel(painter, caption.box, caption.text, theme.caption,
                  caption.isSocket ? theme.text : theme.secondaryText);
    const double line = theme.line();
    for (const auto& [cpu, box] : tiles_) {
        const Tile tile = tileOf(cpu);
        painter.fillRect(box, tile.fill);
        const QColor ink = tile.fill.style() == Qt::SolidPattern ? textColorOn(tile.fill.color()) : theme.text;
        const QString number = QString::number(raw(cpu));
        if (box.height() >= 2.2 * line && !tile.text.isEmpty()) {
            const bool roomy = box.height() >= 3 * line;
            drawLabel(painter, box.translated(0, -0.5 * line), roomy ? "CPU " + number : number, theme.caption, ink,
                      Qt::AlignHCenter);
            drawLabel(painter, box.translated(0, 0.5 * line), tile.text, roomy ? theme.strong : theme.caption, ink,
                      Qt::AlignHCenter);
        } else if (box.height() >= 0.8 * line && textWidth(number, theme.caption) + 2 <= box.width()) {
            drawLabel(painter, box, number, theme.caption, ink, Qt::AlignHCenter);
        }
    }
    painter.restore();
}

std::optional<CpuId> TopologyMap::cpuAt(const QPointF& point) const {
    for (const auto& [cpu, box] : tiles_)
        if (box.contains(point))
            return cpu;
    return std::nullopt;
}

QRectF TopologyMap::boxOf(CpuId cpu) const {
    const auto found = std::ranges::find(tiles_, cpu, &std::pair<CpuId, QRectF>::first);
    return found == tiles_.end() ? QRectF() : found->second;
}

} // namespace latscope
