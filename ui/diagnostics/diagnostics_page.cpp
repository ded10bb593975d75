#include "ui/diagnostics/diagnostics_page.h"

#include "core/doctor/diagnose.h"
#include "core/doctor/report_text.h"
#include "ui/diagnostics/finding_card.h"
#include "ui/diagnostics/report_view.h"
#include "ui/diagnostics/status_mark.h"
#include "ui/theme/wording.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QTime>
#include <QTimer>

namespace latscope {
namespace {

Status overallStatus(const Report& report) {
    if (report.verification && report.verification->overall() == Agreement::Differs)
        return Status::Blocked;
    const Finding* core = report.find(Capability::CoreCounters);
    return core == nullptr || report.needsPermission() ? Status::Untested : core->status();
}

} // namespace

DiagnosticsPage::DiagnosticsPage(QWidget* parent, Examiner examiner)
    : QWidget(parent), examiner_(std::move(examiner)), view_(new ReportView) {
    worker_.setMaxThreadCount(1);
    QSizePolicy keepsItsRoom = view_->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    view_->setSizePolicy(keepsItsRoom);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1); // for the hairline
    layout->addLayout(createHeader());
    layout->addWidget(view_, 1);
    updateHeader();
}

DiagnosticsPage::~DiagnosticsPage() {
    abandonJobs();
    worker_.waitForDone();
}

QLayout* DiagnosticsPage::createHeader() {
    mark_ = new StatusMark(Status::Untested, 2 * Theme::current().line());
    verdict_ = plainLabel({}, "heading");
    verdict_->setObjectName("verdict");
    machine_ = plainLabel({}, "secondary");
    status_ = plainLabel({});
    status_->setObjectName("status");

    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(spacing);
    const auto addButton = [&](const char* name, const QString& text, const QString& tip, auto action) {
        auto* button = new QPushButton(text, this);
        button->setObjectName(name);
        button->setToolTip(plainToolTip(tip));
        connect(button, &QPushButton::clicked, this, action);
        buttons->addWidget(button);
        return button;
    };
    authorise_ = addButton("authorise", tr("Authorise…"), tr("Let latscope's helper read the counters"),
                           &DiagnosticsPage::authoriseRequested);
    setRole(authorise_, "primary");
    recheck_ = addButton("recheck", tr("Re-check"), tr("Try every counter again"), &DiagnosticsPage::recheck);
    verify_ = addButton("verify", tr("Verify"),
                        tr("Run pointer chases of known sizes on one CPU for about two seconds, and compare the "
                           "counters with a stopwatch. It may ask for a password."),
                        &DiagnosticsPage::verify);
    copy_ = addButton("copyReport", tr("Copy report"),
                      tr("Copy it as Markdown for a bug report. It holds no host or user name."),
                      &DiagnosticsPage::copyReport);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    for (QLabel* label : {verdict_, machine_, status_})
        words->addWidget(label);
    auto* header = new QHBoxLayout;
    header->setContentsMargins(3 * spacing, 2 * spacing, 3 * spacing, 2 * spacing);
    header->setSpacing(2 * spacing);
    header->addWidget(mark_);
    header->addLayout(words, 1);
    header->addLayout(buttons);
    return header;
}

void DiagnosticsPage::startJob(const QString& activity, std::function<Sequel(TrialOptions)> job) {
    ++jobs_;
    if (!activity.isEmpty()) {
        activity_ = activity;
        message_.clear();
    }
    updateHeader();
    worker_.start([this, job = std::move(job), stop = stop_.get_token(), shown = !activity.isEmpty()] {
        const auto onGuiThread = [&](Sequel sequel) {
            QMetaObject::invokeMethod(this, [stop, sequel = std::move(sequel)] {
                if (!stop.stop_requested())
                    sequel();
            });
        };
        const auto relay = [&](const Notice& notice) {
            onGuiThread([this, notice] { say(asSentence(notice.message)); });
        };
        onGuiThread([this, shown, sequel = job({.onNotice = relay, .stop = stop})] {
            --jobs_;
            if (shown)
                activity_.clear();
            sequel();
            updateHeader();
        });
    });
}

void DiagnosticsPage::abandonJobs() {
    std::exchange(stop_, {}).request_stop();
    worker_.clear();
    jobs_ = 0;
    activity_.clear();
}

void DiagnosticsPage::showLive(const Plan& plan) {
    if (std::exchange(recorded_, false))
        report_.reset();
    startJob({}, [this, plan](const TrialOptions&) -> Sequel {
        return [this, report = diagnose(plan, examiner_.evidence())] { adopt(report); };
    });
}

void DiagnosticsPage::recheck() {
    if (recorded_ || !activity_.isEmpty())
        return;
    startJob(tr("Trying the counters…"), [this](const TrialOptions& options) -> Sequel {
        const auto plan = examiner_.trial(options);
        if (!plan)
            return [this, error = plan.error()] { say(tr("The check failed: %1.").arg(toQt(error.message))); };
        return [this, fresh = diagnose(*plan, examiner_.evidence())]() mutable {
            if (report_)
                keepAuthorisedFindings(fresh, *report_);
            say(tr("Checked at %1.").arg(locale().toString(QTime::currentTime(), "HH:mm:ss")));
            adopt(fresh);
        };
    });
}

void DiagnosticsPage::verify() {
    if (recorded_ || !report_ || !activity_.isEmpty())
        return;
    startJob(tr("Running pointer chases…"), [this](TrialOptions options) -> Sequel {
        options.capture = {.elevate = Elevate::Auto, .prompt = Prompt::Desktop};
        return [this, verification = examiner_.verify(options)] {
            if (!verification)
                return say(tr("The verification failed: %1.").arg(toQt(verification.error().message)));
            Report verified = report_.value();
            verified.verification = *verification;
            adopt(std::move(verified));
        };
    });
}

void DiagnosticsPage::adopt(Report report) {
    if (report_ && !report.verification)
        report.verification = report_->verification;
    if (report.needsPermission())
        startJob({}, [this](const TrialOptions&) -> Sequel {
            return [this, outlook = examiner_.authorisation()] { outlook_ = outlook; };
        });
    // Drawing the same report again would close the evidence that the user has opened.
    if (report_ == report)
        return;
    view_->showReport(report);
    report_ = std::move(report);
    emit reportChanged();
}

void DiagnosticsPage::showRecorded(std::optional<Report> report) {
    abandonJobs();
    recorded_ = true;
    authorising_ = false;
    message_.clear();
    report_ = std::move(report);
    if (report_)
        view_->showReport(*report_);
    updateHeader();
    emit reportChanged();
}

void DiagnosticsPage::showNotice(const Notice& notice) {
    authorising_ = notice.kind == Notice::Kind::Authorising;
    say(asSentence(notice.message));
}

void DiagnosticsPage::say(const QString& message) {
    message_ = message;
    updateHeader();
}

void DiagnosticsPage::copyReport() {
    if (!report_)
        return;
    QGuiApplication::clipboard()->setText(toQt(renderReport(*report_, ReportFormat::Markdown)));
    copy_->setMinimumWidth(copy_->width());
    copy_->setText(tr("Copied"));
    QTimer::singleShot(1500, copy_, [this] { copy_->setText(tr("Copy report")); });
}

void DiagnosticsPage::updateHeader() {
    view_->setVisible(report_.has_value());
    mark_->setStatus(report_ ? overallStatus(*report_) : recorded_ ? Status::Absent : Status::Untested);
    verdict_->setText(report_     ? toQt(report_->verdict())
                      : recorded_ ? tr("This recording holds no findings.")
                      : isBusy()  ? tr("Checking this machine…")
                                  : tr("This machine has not been checked."));
    machine_->setText(report_ ? toQt(report_->machineLine()) : QString());
    machine_->setVisible(report_.has_value());

    const bool mayAuthorise = !recorded_ && report_ && report_->needsPermission();
    QStringList status{activity_, message_};
    if (recorded_)
        status << (report_ ? tr("As found when the recording was made, on the machine that made it.")
                           : tr("Run 'latscope-cli doctor' on the machine that made it."));
    if (mayAuthorise && outlook_ && !authorising_)
        status << describeOutlook(*outlook_);
    status.removeAll(QString());
    status_->setText(status.join(' '));
    status_->setVisible(!status.isEmpty());

    authorise_->setVisible(mayAuthorise);
    // The outlook is a forecast that pkexec may overrule, so only a dialog that is open disables the button.
    authorise_->setEnabled(!authorising_);
    recheck_->setVisible(!recorded_);
    recheck_->setEnabled(activity_.isEmpty());
    verify_->setVisible(!recorded_);
    verify_->setEnabled(activity_.isEmpty() && report_);
    copy_->setEnabled(report_.has_value());
    update();
}

void DiagnosticsPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (!report_ && !isBusy())
        recheck();
}

void DiagnosticsPage::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), Theme::current().background);
    drawHairline(painter, QPointF(0, view_->y() - 1), QPointF(width(), view_->y() - 1), Theme::current().hairline);
}

} // namespace latscope
