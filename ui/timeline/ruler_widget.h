#pragma once

#include "ui/timeline/time_widget.h"

namespace latscope {

/// The time axis, with the markers, the cursor's time and the length of the selection.
class RulerWidget : public TimeWidget {
    Q_OBJECT

public:
    explicit RulerWidget(const TimelineContext& context, QWidget* parent = nullptr);

    void showMarkers();
    /// The marker whose flag lies under the point.
    [[nodiscard]] std::optional<Marker> markerAt(const QPointF& point) const;

private:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
    void paintTag(QPainter& painter, double x, const QString& text, const QColor& fill) const;
};

} // namespace latscope
