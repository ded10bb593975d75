#include "tests/support/programs.h"
#include "tests/ui/fixtures.h"
#include "ui/theme/wording.h"

#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QPaintEvent>
#include <QScreen>

namespace latscope::test {
namespace {

/// A recording that grows when the test says so.
class GrowingFile {
public:
    explicit GrowingFile(const QString& path, std::optional<std::uint64_t> capBytes = {})
        : writer_(*RecordingWriter::create(pathFromQt(path), {.capBytes = capBytes})) {
        QVERIFY(writer_->onPlan(generator_.plan()));
    }

    void add(int samples) {
        for (int i = 0; i < samples; ++i)
            QVERIFY(writer_->onSample(generator_.next()));
        QVERIFY(writer_->flush());
    }
    RecordingWriter& writer() { return *writer_; }

private:
    Generator generator_{{.length = 1h, .gaps = false}};
    std::unique_ptr<RecordingWriter> writer_;
};

/// Adds up what is painted: in one widget, or in any.
class PaintLog : public QObject {
public:
    explicit PaintLog(QObject* target) { target->installEventFilter(this); }
    QRegion painted;

private:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint)
            painted += static_cast<QPaintEvent*>(event)->region();
        return false;
    }
};

int differingPixels(const QImage& a, const QImage& b, const QRect& area) {
    int count = 0;
    for (int y = area.top(); y <= area.bottom(); ++y)
        for (int x = area.left(); x <= area.right(); ++x)
            count += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y))) > 64 ? 1 : 0;
    return count;
}

QString stateOf(const MainWindow& window) {
    return window.findChild<QLabel*>("state")->accessibleName();
}

const CaptureOptions probeOptions{.source = SourceChoice::Probe, .elevate = Elevate::Never};

} // namespace

class FollowingTest : public WindowFixture {
    Q_OBJECT

private slots:
    void pauseHoldsTheViewAndNotTheCapture() {
        GrowingFile file(scratch("growing.latscope"));
        file.add(31);
        MainWindow& window = showWindow(Session::open(pathFromQt(scratch("growing.latscope"))));
        const TimeView& view = viewOf(window);
        QCOMPARE(stateOf(window), "Live");
        pressKey(window, Qt::Key_Space);
        QCOMPARE(stateOf(window), "Paused");
        EVENTUALLY(!window.isBusy());
        const QImage before = trackOf(window).grab().toImage();

        file.add(100);
        EVENTUALLY(view.extent().to > 12s);
        QCOMPARE(trackOf(window).grab().toImage(), before);
        QVERIFY(clickButton(window, "Back to live"));
        QCOMPARE(stateOf(window), "Live");
        QVERIFY(view.range().to > 13s);

        dragMouse(trackOf(window), pointAt(trackOf(window), 2s), pointAt(trackOf(window), 6s));
        QCOMPARE(stateOf(window), "Paused");
        pressKey(window, Qt::Key_End);
        QVERIFY(view.isFollowing() && !view.selection());

        VERIFY_OK(file.writer().finish());
        EVENTUALLY(stateOf(window) == "Replay");
    }

    void aLiveFramePaintsOnlyWhatChanged() {
        GrowingFile file(scratch("growing.latscope"));
        file.add(211);
        MainWindow& window = showWindow(Session::open(pathFromQt(scratch("growing.latscope"))));
        for (const QString id : {"heat-map", "socket.l1_miss_latency_ns"}) {
            TrackWidget& track = trackOf(window, id);
            track.track().lockScale(Scale{0, 100});
            track.update();
            QTest::qWait(50);
            PaintLog log(&track);
            const int oldEnd = int(track.frame().endX());
            for (int frame = 0; frame < 15; ++frame) {
                file.add(2);
                window.session().poll();
                QApplication::processEvents();
            }
            EVENTUALLY(!viewOf(window).isSettling());
            QApplication::processEvents();
            const QRect plot = track.boxes().plot.toRect();
            const QRect painted = (log.painted & plot).boundingRect();
            QVERIFY(painted.left() >= oldEnd - 20 && painted.right() <= track.frame().endX() + 10);
            QVERIFY(painted.width() > 50);

            // The strips add up to what one whole paint gives.
            const QImage onScreen = window.screen()->grabWindow(window.winId()).toImage();
            QCOMPARE(
                differingPixels(onScreen, window.grab().toImage(), plot.translated(track.mapTo(&window, QPoint()))), 0);
        }
    }

    void anUnseenWindowPaintsAndReadsNothing() {
        GrowingFile file(scratch("growing.latscope"));
        file.add(11);
        MainWindow& window = showWindow(Session::open(pathFromQt(scratch("growing.latscope"))));
        for (const auto vanish : {&QWidget::showMinimized, &QWidget::hide}) {
            (window.*vanish)();
            // Statistics that were asked for while it still showed may come late on a slow machine.
            const auto staysQuiet = [] {
                const PaintLog late(qApp);
                QTest::qWait(1000);
                return late.painted.isEmpty();
            };
            EVENTUALLY(staysQuiet());
            const Duration seen = viewOf(window).extent().to;
            const PaintLog log(qApp);
            file.add(10);
            QTest::qWait(700);
            QVERIFY(log.painted.isEmpty());
            QCOMPARE(window.session().contents().extent.to, seen);
            window.showNormal();
            EVENTUALLY(viewOf(window).extent().to > seen && !log.painted.isEmpty());
        }
    }

    void trimmingIsAnnounced() {
        GrowingFile file(scratch("capped.latscope"), 600'000);
        file.add(11);
        MainWindow& window = showWindow(Session::open(pathFromQt(scratch("capped.latscope"))));
        pressKey(window, Qt::Key_Space);
        file.add(3000);
        EVENTUALLY(window.banners().textOf("dropped").contains("was dropped"));
        QVERIFY(viewOf(window).extent().from > 0s);
        QVERIFY(viewOf(window).range().from >= viewOf(window).extent().from);
        QVERIFY(trackOf(window).currentScale());
    }

    void theProbeIsLabelledAndCanBeChanged() {
        MainWindow& window = showWindow(Session::live(probeOptions));
        EVENTUALLY(window.findChild<TrackWidget*>("heat-map") && trackOf(window).currentScale());
        QVERIFY(trackOf(window).track().spec().note.contains("own test loads"));
        EVENTUALLY(window.findChild<ElidedLabel*>("cost")->text().contains("% of one CPU"));

        for (QAction* action : window.findChild<QMenu*>("interval")->actions())
            if (action->text() == "250 ms")
                action->trigger();
        EVENTUALLY(window.findChild<ElidedLabel*>("samples")->text().startsWith("Every 250 ms"));
        QCOMPARE(window.session().contents().segments.front().plan->request.interval, 100ms);
        const auto findings = window.session().history().recording().attachment(findingsAttachment);
        QVERIFY(findings && *findings);
    }

    void theHelpersDeathKeepsTheData() {
        MainWindow& window = showWindow(Session::live(probeOptions));
        const TimeView& view = viewOf(window);
        EVENTUALLY(view.extent().length() > 300ms);
        const QString helper =
            runProgram("pgrep", {"-P", QString::number(QApplication::applicationPid()), "latscope"}).out.trimmed();
        QVERIFY(helper.toInt() > 0);
        QCOMPARE(runProgram("kill", {"-KILL", helper}).status, 0);

        EVENTUALLY(window.banners().textOf("ended").contains("The data so far is kept"));
        QVERIFY2(window.banners().textOf("ended").contains("helper"), qPrintable(window.banners().textOf("ended")));
        QCOMPARE(stateOf(window), "Stopped");
        QVERIFY(trackOf(window).currentScale());
        const TimeRange kept = view.extent();

        QVERIFY(clickButton(window.banners(), "Restart"));
        EVENTUALLY(view.extent().to > kept.to + 300ms);
        QCOMPARE(view.extent().from, kept.from);
        QCOMPARE(stateOf(window), "Live");
        QVERIFY(window.banners().textOf("ended").isEmpty());
    }
};

LATSCOPE_TEST(FollowingTest);

} // namespace latscope::test

#include "following_test.moc"
