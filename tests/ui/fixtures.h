#pragma once

#include "tests/generate/generator.h"
#include "tests/support/test.h"
#include "ui/window/banners.h"
#include "ui/window/live_page.h"
#include "ui/window/main_window.h"

#include <QPointer>
#include <QTemporaryDir>

namespace latscope::test {

/// Long enough for a heavily loaded machine.
inline constexpr int patienceMs = 60'000;
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, latscope::test::patienceMs)

/// Gives each test its own folder for files, settings and spools, and closes its windows afterwards.
class WindowFixture : public QObject {
    Q_OBJECT

protected:
    [[nodiscard]] QString scratch(const QString& name) const { return folder_->filePath(name); }
    [[nodiscard]] QString writeRecording(const Synthetic& synthetic, const QString& name = "test.latscope") const;
    /// Shows it at 1280 by 720, with the keyboard. These throw if they cannot.
    static MainWindow& showWindow(Result<std::unique_ptr<Session>> session);
    [[nodiscard]] MainWindow& showSynthetic(const Synthetic& synthetic) const;

private slots:
    void init();
    void cleanup();

private:
    std::optional<QTemporaryDir> folder_;
};

QList<MainWindow*> openWindows();
TrackWidget& trackOf(const MainWindow& window, const QString& id = "heat-map");
inline TimeView& viewOf(const MainWindow& window) {
    return window.livePage().timeline().view();
}

/// Where a time lies in a track, at a share of the way down its plot.
QPoint pointAt(const TrackWidget& track, Duration time, double down = 0.5);

// These go through the window system, as a user's do.
void moveMouse(QWidget& widget, const QPoint& point);
void clickAt(QWidget& widget, const QPoint& point);
void dragMouse(QWidget& widget, const QPoint& from, const QPoint& to, Qt::KeyboardModifiers modifiers = {});
void turnWheel(QWidget& widget, const QPoint& point, int notches, Qt::KeyboardModifiers modifiers);
void pressKey(QWidget& window, Qt::Key key, Qt::KeyboardModifiers modifiers = {});
/// False if the widget has no visible button with that text.
bool clickButton(QWidget& widget, const QString& text);

/// Answers the modal dialogs that open next, one step for each, in order.
void answerDialogs(QObject* lifetime, std::vector<std::function<void(QDialog&)>> steps);
std::function<void(QDialog&)> choosingFile(const QString& path);
std::function<void(QDialog&)> pressing(const QString& button);

QByteArray readAll(const QString& path);

} // namespace latscope::test
