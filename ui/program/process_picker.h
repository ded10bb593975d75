#pragma once

#include "ui/program/process_list.h"

#include <QDialog>

#include <map>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace latscope {

/// A searchable list of the user's own processes, the busiest first.
class ProcessPicker : public QDialog {
    Q_OBJECT

public:
    explicit ProcessPicker(QWidget* parent = nullptr);

    [[nodiscard]] std::optional<ProcessId> chosen() const;

private:
    void keyPressEvent(QKeyEvent* event) override;
    void list();
    void filter();

    QLineEdit* search_;
    QTreeWidget* table_;
    QLabel* note_;
    QPushButton* attach_ = nullptr;
    QString problem_;
    bool picked_ = false; ///< by the user, so that the choice outlasts a new order
    std::map<ProcessId, Duration> cpuTimes_;
    SteadyClock::time_point listedAt_;
};

} // namespace latscope
