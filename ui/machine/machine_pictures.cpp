#include "ui/machine/machine_pictures.h"

#include "core/base/version.h"
#include "ui/machine/card.h"
#include "ui/theme/wording.h"

#include <QDateTime>

namespace latscope {
namespace {

/// The cards in rows of two, over a line that says where they come from.
Picture sheetOf(const QString& title, const QSize& size, BenchResults results, std::vector<Benchmark> benchmarks,
                std::optional<double> presentGbps) {
    const auto paint = [shared = std::make_shared<const BenchResults>(std::move(results)),
                        benchmarks = std::move(benchmarks),
                        presentGbps](QPainter& painter, const QRectF& area, const Theme& theme) {
        const QRectF sheet = area.adjusted(spacing, spacing, -spacing, -spacing - theme.line());
        const std::size_t across = benchmarks.size() > 1 ? 2 : 1;
        const QSizeF cell = sheet.size() / double(across);
        for (std::size_t i = 0; i < benchmarks.size(); ++i) {
            const std::size_t row = i / across;
            const QRectF frame(
                sheet.topLeft() + QPointF(double(i % across) * cell.width(), double(row) * cell.height()), cell);
            constexpr double gap = spacing / 2.0;
            bench::Card{
                .benchmark = benchmarks[i], .results = *shared, .presentGbps = presentGbps, .everyFootnote = true}
                .paint(painter, frame.adjusted(gap, gap, -gap, -gap).toRect(), theme);
        }
        QStringList facts{toQt(shared->machine.summary()), benchTimeText(*shared), "latscope " + toQt(version())};
        facts.removeAll(QString());
        drawLabel(painter, {sheet.left() + spacing, sheet.bottom(), sheet.width() - 2 * spacing, double(theme.line())},
                  facts.join("  ·  "), theme.caption, theme.secondaryText);
    };
    return {title, size, paint};
}

} // namespace

Picture benchPicture(const BenchResults& results, Benchmark benchmark, std::optional<double> presentGbps) {
    const auto cpus = benchmark == Benchmark::CoreToCore && results.coreToCore ? results.coreToCore->cpus.size() : 8;
    const bool tiles = cpus <= 2 || (benchmark == Benchmark::Numa && results.numa && results.numa->paths.size() == 1);
    const QSize size(960, tiles ? 280 : cpus > 8 ? 680 : 440);
    return sheetOf(toQt(titleOf(benchmark)), size, results.only(benchmark), {benchmark}, presentGbps);
}

std::vector<Picture> benchPictures(const BenchResults& results, std::optional<double> presentGbps) {
    std::vector<Picture> pictures;
    for (const auto benchmark : allOf<Benchmark>())
        if (results.conditionsOf(benchmark) != nullptr)
            pictures.push_back(benchPicture(results, benchmark, presentGbps));
    return pictures;
}

Picture benchOverviewPicture(const BenchResults& results, std::optional<double> presentGbps) {
    const auto all = allOf<Benchmark>();
    return sheetOf("Machine", {1440, 860}, results, {all.begin(), all.end()}, presentGbps);
}

QString benchTimeText(const BenchResults& results) {
    std::optional<WallTime> latest;
    for (const auto benchmark : allOf<Benchmark>())
        if (const Conditions* conditions = results.conditionsOf(benchmark))
            latest = std::max(latest.value_or(conditions->time), conditions->time);
    if (!latest)
        return {};
    return QDateTime::fromMSecsSinceEpoch(latest->time_since_epoch().count()).toString("yyyy-MM-dd HH:mm");
}

} // namespace latscope
