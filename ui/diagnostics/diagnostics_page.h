#pragma once

#include "core/doctor/report.h"
#include "core/verify/verify.h"
#include "ui/diagnostics/authorisation.h"

#include <QThreadPool>
#include <QWidget>

class QLabel;
class QPushButton;

namespace latscope {

class ReportView;
class StatusMark;

/// Everything that the page asks of the machine. Each is called on a worker thread.
struct Examiner {
    std::function<Evidence()> evidence = [] { return gatherEvidence(); };
    std::function<Result<Plan>(const TrialOptions&)> trial = runTrial;
    std::function<Result<Verification>(const TrialOptions&)> verify = verifyThisMachine;
    std::function<AuthorisationOutlook()> authorisation = queryAuthorisation;
};

/// What a machine can measure, why not the rest, and what to do. If it is shown with nothing to show, it checks this
/// machine by itself.
class DiagnosticsPage : public QWidget {
    Q_OBJECT

public:
    explicit DiagnosticsPage(QWidget* parent = nullptr, Examiner examiner = {});
    ~DiagnosticsPage() override;

    /// Diagnoses a plan of this machine's capture in the background. Call it with each new plan.
    void showLive(const Plan& plan);
    /// Shows findings from another time or machine, which cannot be re-checked; nothing if a recording has none.
    void showRecorded(std::optional<Report> report);
    /// Shows the latest notice of the capture, such as a dismissed password dialog.
    void showNotice(const Notice& notice);

    /// Tries every counter again. It never asks for a password.
    void recheck();
    /// Asks for a password if the counters need one.
    void verify();
    /// As Markdown, for a bug report.
    void copyReport();

    [[nodiscard]] const std::optional<Report>& report() const { return report_; }
    [[nodiscard]] bool isBusy() const { return jobs_ != 0; }

signals:
    /// The window answers by changing its capture to Elevate::Always.
    void authoriseRequested();
    void reportChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// What a job leaves to be done on the GUI thread.
    using Sequel = std::function<void()>;

    QLayout* createHeader();
    /// Jobs run one at a time, in order. `activity` is shown meanwhile, unless it is empty.
    void startJob(const QString& activity, std::function<Sequel(TrialOptions)> job);
    void abandonJobs();
    void adopt(Report report);
    void say(const QString& message);
    void updateHeader();

    Examiner examiner_;
    std::optional<Report> report_;
    std::optional<AuthorisationOutlook> outlook_;
    bool recorded_ = false;
    bool authorising_ = false;
    int jobs_ = 0;
    QString activity_;
    QString message_;

    StatusMark* mark_ = nullptr;
    QLabel* verdict_ = nullptr;
    QLabel* machine_ = nullptr;
    QLabel* status_ = nullptr;
    QPushButton* authorise_ = nullptr;
    QPushButton* recheck_ = nullptr;
    QPushButton* verify_ = nullptr;
    QPushButton* copy_ = nullptr;
    ReportView* view_ = nullptr;

    std::stop_source stop_;
    QThreadPool worker_;
};

} // namespace latscope
