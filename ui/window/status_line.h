#pragma once

#include "ui/session/session.h"

#include <QStatusBar>

#include <deque>

namespace latscope {

class ElidedLabel;

/// The machine and method, then the interval, the lost samples and what latscope itself costs.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Session& session, QWidget* parent = nullptr);

private:
    void describePlan();
    void refresh();

    Session& session_;
    ElidedLabel* machine_;
    ElidedLabel* samples_;
    ElidedLabel* cost_;
    std::deque<std::pair<SteadyClock::time_point, Duration>> cpuTimes_;
};

} // namespace latscope
