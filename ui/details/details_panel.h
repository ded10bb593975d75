#pragma once

#include "ui/details/study.h"
#include "ui/timeline/timeline.h"

class QComboBox;
class QToolButton;

namespace latscope {

class CpuMapWidget;
class StatisticsTable;

/// Something beside the timeline that can be exported: its title, its range, and how to draw it.
struct SideFigure {
    QString title;
    TimeRange range;
    std::function<void(QPainter&, const QRectF&, const Theme&)> paint;
};

/// The map of the machine, and the statistics and plots of the selection or of what is in view.
class DetailsPanel : public QWidget {
    Q_OBJECT

public:
    explicit DetailsPanel(Timeline& timeline, QWidget* parent = nullptr);

    [[nodiscard]] const std::optional<Study>& study() const { return study_; }
    [[nodiscard]] bool isBusy() const { return runner_.isBusy(); }

signals:
    void copyRequested(const latscope::SideFigure& figure);
    void exportRequested(const latscope::SideFigure& figure);

private:
    class Plot;

    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    QLayout* makePlotButtons();
    void offerPicture(QWidget* widget, const std::function<SideFigure()>& figure);
    [[nodiscard]] SideFigure plotFigure() const;
    void listMetrics();
    void refresh();
    void restudy();
    void showStudy(std::optional<Study> study, const QString& note);

    Timeline& timeline_;
    StudyRunner runner_;
    std::optional<Study> study_;
    std::optional<Metric> heatMetric_;
    QElapsedTimer sinceStudy_;
    QLabel* mapTitle_;
    CpuMapWidget* map_;
    QComboBox* metrics_;
    QLabel* note_;
    QToolButton* cloudButton_ = nullptr;
    Plot* plot_;
    StatisticsTable* table_;
};

} // namespace latscope
