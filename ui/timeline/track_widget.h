#pragma once

#include "ui/timeline/time_widget.h"
#include "ui/tracks/track.h"

namespace latscope {

/// Puts one track on screen. It fetches nothing while it is out of sight.
class TrackWidget : public TimeWidget {
    Q_OBJECT

public:
    TrackWidget(const TimelineContext& context, TrackSpec spec, QWidget* parent = nullptr);

    [[nodiscard]] Track& track() const { return *track_; }
    [[nodiscard]] TrackBoxes boxes() const { return track_->boxesIn(rect(), frame()); }
    /// The scale of the next paint; nothing if there is no value in view.
    [[nodiscard]] std::optional<Scale> currentScale();

signals:
    void cpuClicked(latscope::CpuId cpu);
    void titleClicked(const QPoint& global);
    /// What lies under the pointer; empty when nothing does.
    void described(const QString& text, const QPoint& global);
    void failed(const latscope::Error& error);

private:
    [[nodiscard]] bool isOnAxis(const QPointF& point) const override;
    void clicked(const QPointF& point) override;
    void pointed(std::optional<QPointF> point) override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

    void extend(Duration from);
    void expireLegend();
    /// Brings the track up to date, and says whether more than its newest columns changed.
    bool prepare();

    std::unique_ptr<Track> track_;
    bool legendIsStale_ = true;
    bool showsFocus_ = false;
    std::optional<Error> error_;
};

} // namespace latscope
