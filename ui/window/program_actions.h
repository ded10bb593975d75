#pragma once

#include "ui/program/program_run.h"
#include "ui/window/file_actions.h"

namespace latscope {

class ComparisonPanel;

/// What one window offers for measuring a single program, and for comparing two recordings.
class ProgramActions : public QObject {
    Q_OBJECT

public:
    ProgramActions(Session& session, Banners& banners, QWidget* window, FileActions::OpenWindow openWindow);

    /// Run, attach, and the way back to the whole machine.
    void addTargetsTo(QMenu& menu);
    /// Returns the action that opens one.
    QAction* addComparisonTo(QMenu& menu, ComparisonPanel& panel);
    /// Asks what is to become of a program that is still running.
    bool mayClose();

    /// The program or process that the session's own capture measures; empty if none.
    [[nodiscard]] QString subject() const;

private:
    void askRun();
    void askAttach();
    void run(const ProgramChoice& choice);
    void show(Result<std::unique_ptr<Session>> session);
    void follow(ProgramRun& program);
    void followAttached();
    [[nodiscard]] CaptureOptions options() const;
    [[nodiscard]] Banners::Offer wholeMachineOffer();

    Session& session_;
    Banners& banners_;
    QWidget* window_;
    FileActions::OpenWindow openWindow_;
};

} // namespace latscope
