#include "ui/theme/wording.h"
#include "ui/timeline/ruler_widget.h"
#include "ui/timeline/timeline.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QMenu>
#include <QPointer>
#include <QPushButton>

namespace latscope {
namespace {

QMenu* passingMenu(QWidget* parent) {
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

} // namespace

void Timeline::fillHeatMetricMenu(QMenu& menu) {
    menu.clear();
    menu.setToolTipsVisible(true);
    for (const Metric metric : cpuMetrics(context_.history)) {
        QAction* action = menu.addAction(toQt(infoOf(metric).title), this, [this, metric] { setHeatMetric(metric); });
        action->setToolTip(plainToolTip(toQt(infoOf(metric).explanation)));
        action->setCheckable(true);
        action->setChecked(metric == heatMetric());
    }
}

void Timeline::fillTracksMenu(QMenu& menu) {
    menu.clear();
    for (const TrackSpec& spec : listTracks(context_.history, choice_)) {
        const QString title = spec.isCpuHeatMap() ? tr("Heat map of the CPUs") : spec.title;
        QAction* action = menu.addAction(title, this, [this, spec](bool shown) { setShown(spec, shown); });
        action->setCheckable(true);
        action->setChecked(isShown(spec));
    }
}

void Timeline::showTrackMenu(TrackWidget& widget, const QPoint& point) {
    const TrackSpec spec = widget.track().spec();
    QMenu* menu = passingMenu(this);
    menu->addAction(tr("&Copy picture"), this, [this, spec] { emit copyRequested(spec); });
    menu->addAction(tr("&Export picture…"), this, [this, spec] { emit exportRequested(spec); });
    menu->addSeparator();
    QAction* lock = menu->addAction(tr("&Lock scale"), &widget, [this, &widget] { toggleScaleLock(widget); });
    lock->setCheckable(true);
    lock->setChecked(spec.lockedScale.has_value());
    menu->addAction(tr("&Set scale…"), &widget, [this, &widget] { askScale(widget); });
    if (spec.isCpuHeatMap())
        fillHeatMetricMenu(*menu->addMenu(tr("Me&tric")));
    menu->addSeparator();
    if (const PaintFrame frame = widget.frame(); point.x() >= frame.axis.left && point.x() <= frame.endX())
        menu->addAction(tr("Add &marker here…"), this,
                        [this, time = frame.axis.timeAt(point.x())] { emit markerRequested(time); });
    menu->addAction(tr("&Hide track"), this, [this, spec] { setShown(spec, false); });
    menu->popup(widget.mapToGlobal(point));
}

void Timeline::showRulerMenu(const QPoint& point) {
    const PaintFrame frame = ruler_->frame();
    const Duration time = frame.axis.timeAt(std::clamp<double>(point.x(), frame.axis.left, frame.endX()));
    QMenu* menu = passingMenu(this);
    menu->addAction(tr("Add &marker here…"), this, [this, time] { emit markerRequested(time); });
    if (const auto marker = ruler_->markerAt(point))
        menu->addAction(tr("&Remove marker"), this, [this, marker] { emit markerRemovalRequested(*marker); });
    menu->popup(ruler_->mapToGlobal(point));
}

void Timeline::askScale(TrackWidget& widget) {
    const QPointer<TrackWidget> alive(&widget); // a new plan may replace it while the dialog is open
    const Scale scale = widget.track().scale();
    QDialog dialog(this);
    dialog.setWindowTitle(tr("Set scale"));
    auto* form = new QFormLayout(&dialog);
    const auto addEnd = [&](const QString& label, double value) {
        auto* box = new QDoubleSpinBox;
        box->setRange(0, 1e12);
        box->setSuffix(' ' + toQt(symbolOf(widget.track().spec().unit())));
        box->setValue(value);
        form->addRow(label, box);
        return box;
    };
    QDoubleSpinBox* low = addEnd(tr("&From"), scale.low);
    QDoubleSpinBox* high = addEnd(tr("&To"), scale.high);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    for (QDoubleSpinBox* box : {low, high})
        connect(box, &QDoubleSpinBox::valueChanged, &dialog,
                [=] { buttons->button(QDialogButtonBox::Ok)->setEnabled(low->value() < high->value()); });
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted || !alive || low->value() >= high->value())
        return;
    alive->track().lockScale(Scale{low->value(), high->value(), scale.logarithmic && low->value() > 0});
    alive->update();
}

} // namespace latscope
