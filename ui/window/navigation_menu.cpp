#include "ui/window/navigation_menu.h"

#include "ui/theme/icons.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QVBoxLayout>

namespace latscope {
namespace {

constexpr double zoomStep = 1.5;

QString keyRow(const QString& keys, const QString& meaning) {
    return "<tr><td align=right><b>" + keys.toHtmlEscaped() + "</b></td><td>" + meaning.toHtmlEscaped() + "</td></tr>";
}

} // namespace

NavigationMenu::NavigationMenu(Timeline& timeline, QWidget* parent) : QMenu(tr("&Go"), parent), view_(timeline.view()) {
    const auto add = [this](const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& act) {
        QAction* action = addAction(text, this, act);
        action->setShortcuts(keys);
        return action;
    };
    pause_ = add({}, {Qt::Key_Space}, [this] { view_.isFollowing() ? view_.pause() : view_.goLive(); });
    add(tr("Go to the &end"), {Qt::Key_End}, [this] { view_.goLive(); });
    add(tr("Show &all"), {Qt::Key_Home}, [this] { view_.showAll(); });
    add(tr("&Undo zoom or pan"), {QKeySequence::Undo, Qt::Key_Backspace}, [this] { view_.undo(); });
    addSeparator();
    add(tr("Zoom &in"), {Qt::Key_W, Qt::Key_Plus}, [this] { view_.zoom(1 / zoomStep); });
    add(tr("Zoom &out"), {Qt::Key_S, Qt::Key_Minus}, [this] { view_.zoom(zoomStep); });
    add(tr("Pan &left"), {Qt::Key_A}, [this] { view_.pan(-view_.range().length() / 8); });
    add(tr("Pan &right"), {Qt::Key_D}, [this] { view_.pan(view_.range().length() / 8); });
    addSeparator();
    add(tr("Pre&vious sample"), {Qt::Key_Comma}, [&timeline] { timeline.stepCursor(-1); });
    add(tr("&Next sample"), {Qt::Key_Period}, [&timeline] { timeline.stepCursor(1); });
    addSeparator();
    add(tr("Select what is in vie&w"), {QKeySequence::SelectAll}, [this] { view_.select(view_.range()); });
    add(tr("&Start the selection at the cursor"), {Qt::Key_BracketLeft}, [this] { selectToCursor(true); });
    add(tr("En&d the selection at the cursor"), {Qt::Key_BracketRight}, [this] { selectToCursor(false); });
    add(tr("&Fit the selection"), {Qt::Key_F}, [this] { view_.show(view_.selection().value_or(view_.extent())); });
    add(tr("&Clear selection and cursor"), {Qt::Key_Escape}, [this] {
        view_.select({});
        view_.pin({});
    });
    connect(&view_, &TimeView::followingChanged, this, &NavigationMenu::refresh);
    refresh();
}

void NavigationMenu::setActive(bool active) {
    active_ = active;
    refresh();
}

void NavigationMenu::selectToCursor(bool asStart) {
    const auto cursor = view_.cursor();
    if (!cursor)
        return;
    const TimeRange old = view_.studied();
    view_.select(asStart ? TimeRange{cursor->from, std::max(old.to, cursor->to)}
                         : TimeRange{std::min(old.from, cursor->from), cursor->to});
}

void NavigationMenu::refresh() {
    for (QAction* action : actions())
        action->setEnabled(active_);
    pause_->setText(view_.isFollowing() ? tr("&Pause") : tr("&Back to live"));
    pause_->setToolTip(view_.isFollowing() ? tr("Hold the view still; the capture goes on (Space)")
                                           : tr("Follow the newest data again (Space)"));
    pause_->setIcon(themedIcon(view_.isFollowing() ? "pause" : "play"));
    pause_->setVisible(view_.isGrowing());
}

void showKeys(QWidget* window, const QList<QAction*>& menus) {
    QString go = keyRow(QObject::tr("Drag"), QObject::tr("Select")) +
                 keyRow(QObject::tr("Shift+drag"), QObject::tr("Pan")) +
                 keyRow(QObject::tr("Ctrl+wheel"), QObject::tr("Zoom about the pointer"));
    QString rest = keyRow(QObject::tr("Click"), QObject::tr("Pin the cursor, or open a CPU's timeline")) +
                   keyRow(QObject::tr("Right click"), QObject::tr("A track's scale and export"));
    for (const QAction* menu : menus)
        for (const QAction* action : menu->menu()->actions())
            if (!action->shortcut().isEmpty())
                (qobject_cast<NavigationMenu*>(menu->menu()) ? go : rest) += keyRow(
                    action->shortcut().toString(QKeySequence::NativeText), action->iconText().remove(QChar(u'…')));

    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Keys and mouse"));
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(new QLabel("<table><tr><td><table cellpadding=3>" + go +
                                 "</table></td><td><table cellpadding=3>" + rest + "</table></td></tr></table>"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->show();
}

} // namespace latscope
