#pragma once

#include "ui/theme/topology_map.h"

#include <QWidget>

#include <map>

namespace latscope {

/// A machine's CPUs, coloured by kind of core, with the offline ones hatched below them.
class TopologyView : public QWidget {
    Q_OBJECT

public:
    TopologyView();
    void showMachine(const Machine& machine);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] TopologyMap arrange() const;
    [[nodiscard]] QString describeCpu(const Cpu& cpu) const;
    void paintOffline(QPainter& painter, QRectF row, const Theme& theme) const;

    Machine machine_;
    std::map<CpuId, Cpu> cpus_;
};

} // namespace latscope
