#pragma once

#include "ui/session/live_capture.h"

#include <QMenu>

namespace latscope {

QString titleOf(MetricGroup group);

/// The menus that change a live capture: its source, its interval and its groups of metrics.
class CaptureMenus : public QObject {
    Q_OBJECT

public:
    CaptureMenus(LiveCapture& capture, QWidget* parent);

    [[nodiscard]] std::array<QMenu*, 3> menus() const { return {source_, interval_, groups_}; }
    void turnOn(const std::vector<MetricGroup>& groups);

private:
    void addChoice(QMenu* menu, const QString& text, const QString& toolTip, bool checked,
                   const std::function<void(CaptureOptions&)>& change);
    void fill();

    LiveCapture& capture_;
    QMenu* source_;
    QMenu* interval_;
    QMenu* groups_;
};

} // namespace latscope
