#pragma once

#include "ui/timeline/time_widget.h"
#include "ui/tracks/headline.h"

namespace latscope {

/// The few numbers that matter most, for the last second, the selection or what is in view.
class HeadlineWidget : public QWidget {
    Q_OBJECT

public:
    explicit HeadlineWidget(const TimelineContext& context, QWidget* parent = nullptr);

    [[nodiscard]] const std::vector<HeadlineFigure>& figures() const { return figures_; }

private:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
    void refresh();

    TimelineContext context_;
    std::vector<HeadlineFigure> figures_;
    std::vector<QRectF> boxes_;
    QString subject_; ///< "Selection", and so on
    QString span_;
};

} // namespace latscope
