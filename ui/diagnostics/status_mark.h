#pragma once

#include "core/doctor/report.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace latscope {

QColor statusColor(Status status, const Theme& theme);

/// A disc with a tick, a question mark, a cross or a dash, so that colour is never the only cue.
void paintStatusMark(QPainter& painter, const QRectF& box, Status status, const Theme& theme);

/// The mark that stands for a verification's result.
Status statusOf(Agreement agreement);

class StatusMark : public QWidget {
public:
    StatusMark(Status status, int side);
    void setStatus(Status status);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Status status_;
};

} // namespace latscope
