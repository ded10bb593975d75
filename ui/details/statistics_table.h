#pragma once

#include "ui/details/study.h"

#include <QTableView>

namespace latscope {

/// A study's rows, sortable by any column. Rows without a value stay last.
class StatisticsTable : public QTableView {
    Q_OBJECT

public:
    explicit StatisticsTable(QWidget* parent = nullptr);

    void showStudy(const Study& study);
    /// With tabs between the columns, for a spreadsheet.
    [[nodiscard]] QString asText() const;

signals:
    void cpuActivated(latscope::CpuId cpu);

private:
    class Model;
    class BarDelegate;
    Model* model_;
};

} // namespace latscope
