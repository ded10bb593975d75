#pragma once

#include "ui/program/program_run.h"

#include <QDialog>

class QLabel;
class QLineEdit;

namespace latscope {

/// Asks for a command and a working folder, and remembers them.
class RunDialog : public QDialog {
    Q_OBJECT

public:
    explicit RunDialog(QWidget* parent = nullptr);

    [[nodiscard]] ProgramChoice choice() const;
    /// Stays open, and says why, if the choice cannot work.
    void accept() override;

private:
    QLayout* withBrowseButton(QLineEdit* field, const QString& name, const std::function<QString()>& browse);

    QLineEdit* command_;
    QLineEdit* folder_;
    QLabel* problem_;
};

} // namespace latscope
