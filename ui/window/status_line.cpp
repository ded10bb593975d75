#include "ui/window/status_line.h"

#include "core/base/cpu_time.h"
#include "core/base/text.h"
#include "ui/report/pictures.h"
#include "ui/theme/wording.h"
#include "ui/tracks/headline.h"
#include "ui/window/coverage_line.h"

namespace latscope {

StatusLine::StatusLine(Session& session, QWidget* parent)
    : QStatusBar(parent), session_(session), machine_(new ElidedLabel), samples_(new ElidedLabel),
      cost_(new ElidedLabel) {
    setSizeGripEnabled(false);
    setContentsMargins(3 * spacing / 2, 0, spacing, 1);
    setFont(Theme::current().caption);
    samples_->setObjectName("samples");
    cost_->setObjectName("cost");
    addWidget(machine_, 1);
    addPermanentWidget(samples_);
    addPermanentWidget(cost_);
    cost_->setFixedWidth(int(textWidth(tr("·  latscope uses %1% of one CPU").arg("88.8"), Theme::current().caption)) +
                         2);
    cost_->hide();
    connect(&session, &Session::plansChanged, this, &StatusLine::describePlan);
    connect(&session, &Session::advanced, this, &StatusLine::refresh);
}

void StatusLine::describePlan() {
    const Contents& contents = session_.contents();
    QStringList parts{toQt(printable(contents.plan()->machine.summary())), describeMethod(contents)};
    if (!session_.capture())
        parts << formatDate(contents.started);
    for (const auto& [key, value] : contents.info.labels)
        parts << toQt(printable(key)) + '=' + toQt(printable(value));
    machine_->setText(parts.join("  ·  "));
}

void StatusLine::refresh() {
    const Contents& contents = session_.contents();
    if (const Plan* plan = contents.plan())
        samples_->setText(tr("Every %1  ·  %2")
                              .arg(toQt(formatDuration(plan->request.interval)),
                                   contents.lostSamples == 0 ? tr("no samples lost")
                                                             : tr("samples lost: %1").arg(contents.lostSamples)));

    const auto now = SteadyClock::now();
    if (!session_.capture() || !session_.isGrowing()) {
        cpuTimes_.clear();
        cost_->hide();
    } else if (cpuTimes_.empty() ? contents.extent.length() > 300ms : now - cpuTimes_.back().first >= 950ms) {
        // The window and its helpers together, over the last five seconds.
        cpuTimes_.emplace_back(now, processCpuTime() + session_.capture()->helperCpuTime());
        if (cpuTimes_.size() > 6)
            cpuTimes_.pop_front();
        if (cpuTimes_.size() < 2)
            return;
        const double share =
            toSeconds(cpuTimes_.back().second - cpuTimes_.front().second) / toSeconds(now - cpuTimes_.front().first);
        cost_->setText(tr("·  latscope uses %1% of one CPU").arg(100 * share, 0, 'f', share < 1 ? 1 : 0));
        cost_->show();
    }
}

} // namespace latscope
