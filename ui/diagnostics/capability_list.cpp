#include "ui/diagnostics/capability_list.h"

#include "core/plan/metric.h"
#include "ui/diagnostics/status_mark.h"
#include "ui/theme/wording.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace latscope {
namespace {

enum CapabilityRole { CapabilityOfRow = Qt::UserRole, StatusOfRow, WordsOfRow };

int capabilityRowHeight() {
    return Theme::current().line() + spacing + 2;
}

QString briefStatus(const Finding& finding) {
    if (finding.status() == Status::Available)
        return CapabilityList::tr("Works");
    if (!finding.cause)
        return finding.status() == Status::Untested ? CapabilityList::tr("Not tried") : CapabilityList::tr("Missing");
    switch (*finding.cause) {
    case Cause::NoVpmu: return CapabilityList::tr("No virtual PMU");
    case Cause::PartialVpmu: return CapabilityList::tr("Partial virtual PMU");
    case Cause::NoUncoreInVm: return CapabilityList::tr("Needs bare metal");
    case Cause::Permission: return CapabilityList::tr("Needs permission");
    case Cause::Seccomp: return CapabilityList::tr("Blocked by a sandbox");
    case Cause::CpuLacksEvent: return CapabilityList::tr("Not on this processor");
    case Cause::UnknownCpu: return CapabilityList::tr("Unknown processor");
    case Cause::NoPmm: return CapabilityList::tr("No persistent memory");
    case Cause::PmuBusy: return CapabilityList::tr("Counters are busy");
    case Cause::NoPerf: return CapabilityList::tr("No perf events");
    case Cause::NotOnWindows: return CapabilityList::tr("Not on Windows");
    case Cause::NoProfileSources: return CapabilityList::tr("No counters listed");
    case Cause::SourceNotRegistered: return CapabilityList::tr("Events not registered");
    default: return toQt(capitalized(nameOf(*finding.cause))).replace('_', ' ');
    }
}

class CapabilityDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, capabilityRowHeight()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = Theme::current();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(theme.accent) : QPen(Qt::NoPen));
        painter->setBrush(selected                                         ? theme.tint(theme.accent, 0.14)
                          : option.state.testFlag(QStyle::State_MouseOver) ? theme.surface
                                                                           : theme.background);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

        const auto status = Status(index.data(StatusOfRow).toInt());
        const double side = theme.line();
        QRectF box = option.rect.adjusted(spacing, 0, -spacing, 0);
        paintStatusMark(*painter, {box.left(), box.center().y() - side / 2, side, side}, status, theme);
        box.setLeft(box.left() + side + spacing);
        drawLabel(*painter, box, index.data().toString(), theme.body, theme.text);
        box.setLeft(box.left() + textWidth(index.data().toString(), theme.body) + spacing);
        drawLabel(*painter, box, index.data(WordsOfRow).toString(), theme.body,
                  status == Status::Available ? theme.good : theme.secondaryText, Qt::AlignRight);
        painter->restore();
    }
};

} // namespace

CapabilityList::CapabilityList() {
    setAccessibleName(tr("Capabilities"));
    setFrameShape(QFrame::NoFrame);
    setItemDelegate(new CapabilityDelegate(this));
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* row : selectedItems())
            emit chosen(Capability(row->data(CapabilityOfRow).toInt()));
    });
}

void CapabilityList::showFindings(const std::vector<Finding>& findings) {
    clear();
    for (const Finding& finding : findings) {
        auto* row = new QListWidgetItem(toQt(titleOf(finding.capability)), this);
        row->setData(CapabilityOfRow, raw(finding.capability));
        row->setData(StatusOfRow, raw(finding.status()));
        row->setData(WordsOfRow, briefStatus(finding));
        row->setData(Qt::AccessibleTextRole, row->text() + ": " + briefStatus(finding));
        const MetricInfo& metric = infoOf(metricsOf(finding.capability).front());
        row->setToolTip(plainToolTip(toQt(metric.explanation), toQt(metric.title)));
    }
    setFixedHeight(count() * capabilityRowHeight());
}

} // namespace latscope
