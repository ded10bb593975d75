// Times pan and zoom frames of the whole window, and plain Qt Charts on eight of the first recording's series.
//
//     latscope-generate hour.latscope --cpus 256 --duration 1h
//     latscope-generate minute.latscope --cpus 256 --duration 1min
//     xvfb-run -s '-screen 0 1920x1080x24' bench-window hour.latscope minute.latscope

#include "ui/theme/wording.h"
#include "ui/window/live_page.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QChartView>
#include <QLineSeries>
#include <QWindow>

namespace latscope {
namespace {

constexpr QSize windowSize(1920, 1080);

class FrameTimes {
public:
    /// Times a change, with all the painting and flushing that it causes.
    void add(const std::function<void()>& change) {
        const auto start = SteadyClock::now();
        change();
        QApplication::sendPostedEvents();
        QApplication::sendPostedEvents();
        times_.push_back(float(1000 * toSeconds(SteadyClock::now() - start)));
    }

    void print(const std::string& name) {
        fmt::print("{:<34}{:>7}{:>9.1f}{:>9.1f}{:>9.1f}\n", name, times_.size(), quantileOf(times_, 0.5),
                   quantileOf(times_, 0.95), quantileOf(times_, 1));
    }

private:
    std::vector<float> times_;
};

void showOnScreen(QWidget& window) {
    window.resize(windowSize);
    window.show();
    while (!window.windowHandle()->isExposed())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
}

/// From the whole recording down to a few samples and back, in wheel notches, about three places, with pans on the way.
Result<void> timeWindow(const Path& file) {
    const auto start = SteadyClock::now();
    auto session = Session::open(file);
    LATSCOPE_TRY(session);
    MainWindow window(*std::move(session), MainWindow::Mode::Unattended);
    showOnScreen(window);
    const Duration opening = SteadyClock::now() - start;
    while (window.isBusy())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);

    TimeView& view = window.livePage().timeline().view();
    FrameTimes zooms, pans, all;
    const auto frame = [&](FrameTimes& kind, const std::function<void()>& change) {
        all.add([&] { kind.add(change); });
    };
    for (const int percent : {20, 50, 80}) {
        const Duration anchor = view.extent().length() * percent / 100;
        for (int notch = 1; view.range().length() > 2s; ++notch) {
            frame(zooms, [&] { view.zoom(0.8, anchor); });
            for (int step = 0; step < 8 && notch % 4 == 0; ++step)
                frame(pans, [&] { view.pan(view.range().length() / (step < 4 ? 30 : -30)); });
        }
        while (view.range() != view.extent())
            frame(zooms, [&] { view.zoom(1.25, anchor); });
    }
    const std::string name = toText(file.filename());
    zooms.print(name + ", zoom");
    pans.print(name + ", pan");
    all.print(name + ", both");
    fmt::print("{:<34}{:>7}{:>9.1f}\n", name + ", opening", 1, 1000 * toSeconds(opening));
    return {};
}

/// With the data already in the series: once with lines like ours, and once at its fastest, thin and not smoothed.
Result<void> timePlainCharts(const Path& file) {
    auto recording = Recording::open(file);
    LATSCOPE_TRY(recording);
    History history(*std::move(recording));
    auto rows = history.rows(Metric::L1MissLatency, Scope::Cpu);
    rows.resize(std::min<std::size_t>(rows.size(), 8));
    std::vector<QList<QPointF>> points(rows.size());
    LATSCOPE_TRY(history.scan(rows, {}, [&](TimeRange time, std::uint32_t /*lost*/, std::span<const Cell> cells) {
        for (std::size_t row = 0; row < cells.size(); ++row)
            points[row] << QPointF(toSeconds(time.to), cells[row].mean);
    }));

    QChartView view;
    for (const QList<QPointF>& line : points) {
        auto* series = new QLineSeries;
        series->replace(line);
        view.chart()->addSeries(series);
    }
    view.chart()->createDefaultAxes();
    showOnScreen(view);
    for (const bool smooth : {true, false}) {
        view.setRenderHint(QPainter::Antialiasing, smooth);
        for (QLineSeries* series : view.chart()->findChildren<QLineSeries*>())
            series->setPen(QPen(series->color(), smooth ? 1.5 : 1));
        FrameTimes pans;
        for (int step = 0; step < 8; ++step)
            pans.add([&] { view.chart()->scroll(step % 2 == 0 ? 60 : -60, 0); });
        pans.print(smooth ? "plain Qt Charts, lines like ours" : "plain Qt Charts, thin lines");
    }
    return {};
}

Result<void> timeAll(const QStringList& files) {
    if (files.isEmpty())
        return failure("name one or more recordings");
    chooseTheme(ThemeChoice::Light);
    fmt::print("{:<34}{:>7}{:>9}{:>9}{:>9}\n", "ms for a frame", "frames", "median", "p95", "worst");
    for (const QString& file : files)
        LATSCOPE_TRY(timeWindow(pathFromQt(file)));
    return timePlainCharts(pathFromQt(files.first()));
}

} // namespace
} // namespace latscope

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const auto timed = latscope::timeAll(QApplication::arguments().mid(1));
    if (!timed)
        fmt::print(stderr, "bench-window: {}\n", timed.error().message);
    return timed ? 0 : 1;
}
