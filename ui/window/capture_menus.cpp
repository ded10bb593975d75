#include "ui/window/capture_menus.h"

#include "ui/theme/wording.h"

#include <set>

namespace latscope {
namespace {

std::pair<QString, QString> wordsFor(SourceChoice source) {
    switch (source) {
    case SourceChoice::Auto:
        return {QObject::tr("Automatic"), QObject::tr("Counters, and the probe only where they give no latency.")};
    case SourceChoice::Counters:
        return {QObject::tr("Counters"), QObject::tr("The processor's own counts of what programs really do.")};
    case SourceChoice::Probe:
        return {QObject::tr("Probe"), QObject::tr("Timed test loads. They need no counters and no password.")};
    case SourceChoice::Both: return {QObject::tr("Both"), QObject::tr("Counters and the probe, side by side.")};
    }
    return {};
}

QString membersOf(MetricGroup group) {
    QStringList titles;
    for (const Metric metric : allOf<Metric>())
        if (infoOf(metric).group == group && metric != Metric::DramClock)
            titles << toQt(infoOf(metric).title);
    return titles.join(", ");
}

} // namespace

QString titleOf(MetricGroup group) {
    return QStringList{QObject::tr("Latency"),       QObject::tr("Caches"), QObject::tr("Memory"),
                       QObject::tr("PCIe and MMIO"), QObject::tr("Stalls"), QObject::tr("OS events"),
                       QObject::tr("Probe")}
        .value(raw(group));
}

CaptureMenus::CaptureMenus(LiveCapture& capture, QWidget* parent)
    : QObject(parent), capture_(capture), source_(new QMenu(parent)), interval_(new QMenu(parent)),
      groups_(new QMenu(parent)) {
    source_->setObjectName("source");
    interval_->setObjectName("interval");
    groups_->setObjectName("groups");
    for (QMenu* menu : menus())
        menu->setToolTipsVisible(true);
    // Queued, since filling deletes the action that made the change.
    connect(&capture, &LiveCapture::optionsChanged, this, &CaptureMenus::fill, Qt::QueuedConnection);
    fill();
}

void CaptureMenus::turnOn(const std::vector<MetricGroup>& groups) {
    CaptureOptions options = capture_.options();
    for (const MetricGroup group : groups)
        options.request.groups.insert(group);
    if (options.source == SourceChoice::Probe)
        options.source = SourceChoice::Both;
    capture_.change(options);
}

void CaptureMenus::addChoice(QMenu* menu, const QString& text, const QString& toolTip, bool checked,
                             const std::function<void(CaptureOptions&)>& change) {
    QAction* action = menu->addAction(text, this, [this, change] {
        CaptureOptions options = capture_.options();
        change(options);
        capture_.change(options);
    });
    action->setToolTip(toolTip.isEmpty() ? text : plainToolTip(toolTip));
    action->setCheckable(true);
    action->setChecked(checked);
}

void CaptureMenus::fill() {
    const CaptureOptions& now = capture_.options();
    for (QMenu* menu : menus())
        menu->clear();

    source_->setTitle(tr("Source: %1").arg(wordsFor(now.source).first));
    for (const SourceChoice source : allOf<SourceChoice>())
        addChoice(source_, wordsFor(source).first, wordsFor(source).second, source == now.source,
                  [source](CaptureOptions& options) { options.source = source; });

    interval_->setTitle(tr("Every %1").arg(toQt(formatDuration(now.request.interval))));
    for (const Duration interval :
         std::set<Duration>{1ms, 10ms, 50ms, 100ms, 250ms, 500ms, 1s, 5s, now.request.interval})
        addChoice(interval_, toQt(formatDuration(interval)), {}, interval == now.request.interval,
                  [interval](CaptureOptions& options) { options.request.interval = interval; });

    groups_->setTitle(tr("Metrics"));
    for (const MetricGroup group : allOf<MetricGroup>()) {
        if (group == MetricGroup::Probe)
            continue;
        const bool on = now.request.groups.contains(group);
        addChoice(groups_, titleOf(group), membersOf(group), on, [group, on](CaptureOptions& options) {
            on ? options.request.groups.erase(group) : options.request.groups.insert(group);
        });
        groups_->actions().last()->setEnabled(now.request.groups != MetricGroups{group}); // one must stay
    }
    groups_->addSeparator();
    addChoice(groups_, tr("Each memory channel"), {}, now.request.perChannel,
              [](CaptureOptions& options) { options.request.perChannel = !options.request.perChannel; });
}

} // namespace latscope
