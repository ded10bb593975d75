#include "ui/program/process_picker.h"

#include "core/base/text.h"
#include "ui/program/labels.h"
#include "ui/theme/theme.h"
#include "ui/theme/wording.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace latscope {
namespace {

enum PickerColumn : std::uint8_t { NameColumn, IdColumn, LoadColumn, CommandColumn };
constexpr std::size_t mostCommandBytes = 1000;

} // namespace

ProcessPicker::ProcessPicker(QWidget* parent)
    : QDialog(parent), search_(new QLineEdit), table_(new QTreeWidget), note_(wrappingLabel({}, "secondary")) {
    setWindowTitle(tr("Attach to process"));
    const int line = Theme::current().line();
    resize(42 * line, 26 * line);
    search_->setPlaceholderText(tr("Search by name, command or PID"));
    search_->setAccessibleName(search_->placeholderText());
    search_->setClearButtonEnabled(true);
    table_->setAccessibleName(tr("Your processes"));
    table_->setHeaderLabels({tr("Name"), tr("PID"), tr("CPU"), tr("Command")});
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setColumnWidth(NameColumn, 9 * line);
    for (const int column : {IdColumn, LoadColumn}) {
        table_->setColumnWidth(column, 4 * line);
        table_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    attach_ = buttons->addButton(tr("&Attach"), QDialogButtonBox::AcceptRole);
    setRole(attach_, "primary");
    connect(buttons->addButton(tr("&Refresh"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
            &ProcessPicker::list);

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(spacing);
    layout->addWidget(search_);
    layout->addWidget(table_, 1);
    layout->addWidget(note_);
    layout->addWidget(buttons);
    attach_->setDefault(true); // only now does the dialog hear of it

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(search_, &QLineEdit::textChanged, this, &ProcessPicker::filter);
    connect(table_, &QTreeWidget::itemPressed, this, [this] { picked_ = true; });
    connect(table_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    list();
    // The load takes two readings. After that the rows hold still, so that a click hits what it was aimed at.
    QTimer::singleShot(300ms, this, &ProcessPicker::list);
}

std::optional<ProcessId> ProcessPicker::chosen() const {
    const QTreeWidgetItem* item = table_->currentItem();
    return item && !item->isHidden() ? std::optional(ProcessId(item->text(IdColumn).toUInt())) : std::nullopt;
}

void ProcessPicker::keyPressEvent(QKeyEvent* event) {
    if (search_->hasFocus() && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        picked_ = true;
        QTreeWidgetItem* now = table_->currentItem();
        if (auto* next = event->key() == Qt::Key_Up ? table_->itemAbove(now) : table_->itemBelow(now))
            table_->setCurrentItem(next);
        return;
    }
    QDialog::keyPressEvent(event);
}

void ProcessPicker::list() {
    auto listed = listOwnProcesses();
    problem_ = listed ? QString() : asSentence(listed.error().message);
    auto processes = listed ? *std::move(listed) : std::vector<ListedProcess>();
    const auto before = std::exchange(cpuTimes_, {});
    const auto now = SteadyClock::now();
    const Duration elapsed = now - std::exchange(listedAt_, now);
    const auto recentTime = [&](const ListedProcess& process) {
        const auto old = before.find(process.id);
        return std::max(Duration(), process.cpuTime - (old != before.end() ? old->second : Duration()));
    };
    std::ranges::sort(processes, std::greater(),
                      [&](const ListedProcess& process) { return std::pair(recentTime(process), process.cpuTime); });

    const QString kept = picked_ && table_->currentItem() ? table_->currentItem()->text(IdColumn) : QString();
    table_->clear();
    for (const ListedProcess& process : processes) {
        cpuTimes_[process.id] = process.cpuTime;
        const QString load =
            before.empty() ? "–" : tr("%1%").arg(qRound(100 * toSeconds(recentTime(process)) / toSeconds(elapsed)));
        const QString command = toQt(printable(process.command.substr(0, mostCommandBytes)));
        auto* item = new QTreeWidgetItem(
            table_, QStringList{toQt(printable(process.name)), QString::number(raw(process.id)), load, command});
        item->setToolTip(CommandColumn, plainToolTip(command));
        for (const int column : {IdColumn, LoadColumn})
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        if (item->text(IdColumn) == kept)
            table_->setCurrentItem(item);
    }
    filter();
}

void ProcessPicker::filter() {
    const QString wanted = search_->text().trimmed();
    QTreeWidgetItem* best = nullptr;
    for (int row = 0; row < table_->topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = table_->topLevelItem(row);
        item->setHidden(std::ranges::none_of(std::array{NameColumn, IdColumn, CommandColumn}, [&](int column) {
            return item->text(column).contains(wanted, Qt::CaseInsensitive);
        }));
        if (!item->isHidden() && (!best || item->text(IdColumn) == wanted))
            best = item;
    }
    if (!picked_ || !chosen())
        table_->setCurrentItem(best);
    attach_->setEnabled(best != nullptr);
    note_->setText(!problem_.isEmpty() ? problem_
                   : best              ? tr("Its threads, and the children that it starts, are counted with it.")
                                       : tr("None of your processes matches. Other users' are not listed."));
}

} // namespace latscope
