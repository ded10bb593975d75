#pragma once

#include "core/machine/machine.h"
#include "ui/theme/theme.h"

#include <functional>

namespace latscope {

/// A machine drawn as nested boxes: socket, L3 group or kind of core, core, thread. The tiles are as large as fit.
class TopologyMap {
public:
    struct Tile {
        QBrush fill;
        QString text; ///< shown under the CPU's number where there is room
    };

    TopologyMap(const Machine& machine, const QRectF& area, const Theme& theme);

    void paint(QPainter& painter, const Theme& theme, const std::function<Tile(CpuId)>& tileOf) const;
    [[nodiscard]] std::optional<CpuId> cpuAt(const QPointF& point) const;
    /// Empty if the machine has no such CPU.
    [[nodiscard]] QRectF boxOf(CpuId cpu) const;
    /// How much of the area's height is used.
    [[nodiscard]] double height() const { return height_; }

private:
    class Arranger;
    struct Caption {
        QRectF box;
        QString text;
        bool isSocket = false;
    };

    std::vector<std::pair<CpuId, QRectF>> tiles_;
    std::vector<QRectF> frames_;
    std::vector<Caption> captions_;
    double height_ = 0;
};

} // namespace latscope
