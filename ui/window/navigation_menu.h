#pragma once

#include "ui/timeline/timeline.h"

#include <QMenu>

namespace latscope {

/// Every way to move along the timeline, as actions with keys.
class NavigationMenu : public QMenu {
    Q_OBJECT

public:
    NavigationMenu(Timeline& timeline, QWidget* parent);

    /// Pauses, or goes back to live.
    [[nodiscard]] QAction* pauseAction() const { return pause_; }
    /// The keys are single letters, so they must not act while another page shows.
    void setActive(bool active);

private:
    void selectToCursor(bool asStart);
    void refresh();

    TimeView& view_;
    QAction* pause_;
    bool active_ = true;
};

/// Lists the keys of a window's menus, and what the mouse does.
void showKeys(QWidget* window, const QList<QAction*>& menus);

} // namespace latscope
