#include "tests/ui/fixtures.h"

#include "ui/theme/wording.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QSettings>
#include <QWheelEvent>
#include <QWindow>

namespace latscope::test {
namespace {

QPoint inWindow(const QWidget& widget, const QPoint& point) {
    return widget.mapTo(widget.window(), point);
}

} // namespace

void WindowFixture::init() {
    folder_.emplace();
    qputenv("XDG_STATE_HOME", scratch("state").toUtf8());
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, scratch("settings"));
    QApplication::setOrganizationName("latscope");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    chooseTheme(ThemeChoice::Light);
}

void WindowFixture::cleanup() {
    qDeleteAll(openWindows());
    qDeleteAll(findChildren<QTimer*>());
}

QString WindowFixture::writeRecording(const Synthetic& synthetic, const QString& name) const {
    if (const auto written = writeSynthetic(pathFromQt(scratch(name)), synthetic); !written)
        throw std::runtime_error(written.error().message);
    return scratch(name);
}

MainWindow& WindowFixture::showWindow(Result<std::unique_ptr<Session>> session) {
    if (!session)
        throw std::runtime_error(session.error().message);
    auto* window = new MainWindow(*std::move(session));
    window->resize(1280, 720);
    window->show();
    window->activateWindow();
    if (!QTest::qWaitForWindowActive(window, patienceMs))
        throw std::runtime_error("the window did not appear");
    return *window;
}

MainWindow& WindowFixture::showSynthetic(const Synthetic& synthetic) const {
    return showWindow(Session::open(pathFromQt(writeRecording(synthetic))));
}

QList<MainWindow*> openWindows() {
    QList<MainWindow*> windows;
    for (QWidget* widget : QApplication::topLevelWidgets())
        if (auto* window = qobject_cast<MainWindow*>(widget))
            windows << window;
    return windows;
}

TrackWidget& trackOf(const MainWindow& window, const QString& id) {
    // A new track has no place until its layout, and then the scroll area's, have had their turns.
    for (int turn = 0; turn < 3; ++turn)
        QApplication::processEvents();
    auto* track = window.findChild<TrackWidget*>(id);
    if (!track)
        throw std::runtime_error("there is no track " + id.toStdString());
    return *track;
}

QPoint pointAt(const TrackWidget& track, Duration time, double down) {
    const QRectF plot = track.boxes().plot;
    return {int(track.frame().axis.x(time)), int(plot.top() + down * plot.height())};
}

void moveMouse(QWidget& widget, const QPoint& point) {
    QTest::mouseMove(widget.window()->windowHandle(), inWindow(widget, point));
}

void clickAt(QWidget& widget, const QPoint& point) {
    QTest::mouseClick(widget.window()->windowHandle(), Qt::LeftButton, {}, inWindow(widget, point));
}

void dragMouse(QWidget& widget, const QPoint& from, const QPoint& to, Qt::KeyboardModifiers modifiers) {
    QTest::mousePress(widget.window()->windowHandle(), Qt::LeftButton, modifiers, inWindow(widget, from));
    moveMouse(widget, (from + to) / 2);
    moveMouse(widget, to);
    QTest::mouseRelease(widget.window()->windowHandle(), Qt::LeftButton, modifiers, inWindow(widget, to));
}

void turnWheel(QWidget& widget, const QPoint& point, int notches, Qt::KeyboardModifiers modifiers) {
    QWheelEvent event(inWindow(widget, point), widget.mapToGlobal(point), {},
                      {0, notches * QWheelEvent::DefaultDeltasPerStep}, Qt::NoButton, modifiers, Qt::NoScrollPhase,
                      false);
    QSpontaneKeyEvent::setSpontaneous(&event); // only then does Qt pass it on to parents
    qApp->notify(widget.window()->windowHandle(), &event);
}

void pressKey(QWidget& window, Qt::Key key, Qt::KeyboardModifiers modifiers) {
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window, patienceMs));
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

bool clickButton(QWidget& widget, const QString& text) {
    QApplication::processEvents();
    for (QAbstractButton* button : widget.findChildren<QAbstractButton*>())
        if (button->isVisible() && button->text().remove('&') == text) {
            QTest::mouseClick(button, Qt::LeftButton);
            return true;
        }
    return false;
}

void answerDialogs(QObject* lifetime, std::vector<std::function<void(QDialog&)>> steps) {
    if (steps.empty())
        return;
    auto* timer = new QTimer(lifetime);
    QObject::connect(timer, &QTimer::timeout, lifetime, [=, steps = std::move(steps)] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (!dialog)
            return;
        timer->stop();
        // A step may open the next dialog before it returns.
        answerDialogs(lifetime, {steps.begin() + 1, steps.end()});
        steps.front()(*dialog);
    });
    timer->start(20ms);
}

std::function<void(QDialog&)> choosingFile(const QString& path) {
    return [path](QDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        QVERIFY(name);
        name->setText(path);
        dialog.accept();
    };
}

std::function<void(QDialog&)> pressing(const QString& button) {
    return [button](QDialog& dialog) {
        for (QAbstractButton* candidate : dialog.findChildren<QAbstractButton*>())
            if (candidate->text().remove('&') == button)
                return QTest::mouseClick(candidate, Qt::LeftButton);
        dialog.reject();
        QFAIL(qPrintable("no button " + button));
    };
}

QByteArray readAll(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace latscope::test
