#include "core/history/history.h"
#include "tests/generate/generator.h"
#include "tests/generate/ruler.h"
#include "tests/generate/scratch.h"
#include "tests/support/test.h"

#include <random>

namespace latscope::test {

/// One interval of one CPU, as it was given to the writer.
struct GivenInterval {
    TimeRange time;
    std::uint64_t lost;
    Ruler::Counts counts;
};

namespace {

/// Two plans with a pause between them, uneven intervals, lost samples, and idle stretches. Returns CPU 1's part.
Result<std::vector<GivenInterval>> writeUneven(const Path& path, std::uint32_t cpus, std::mt19937& random) {
    const auto writer = RecordingWriter::create(path, {});
    LATSCOPE_TRY(writer);
    std::vector<GivenInterval> given;
    for (const std::uint32_t plan : {1U, 2U}) {
        Ruler ruler(cpus + plan - 1, 10ms, PlanId(plan), given.empty() ? 0s : given.back().time.to + 1s);
        LATSCOPE_TRY(ruler.begin(**writer));
        for (std::size_t i = 0; i < (plan == 1 ? 2200U : 333U); ++i) {
            const std::uint64_t lost = random() % 300 == 0 ? 4 : 0;
            const Duration length = 10ms * (1 + lost) + Duration(random() % 400'000) - 200us;
            const std::uint64_t cycles = i / 100 % 7 == 3 ? 50 : 1000 + random() % 100'000;
            const Ruler::Counts counts{random() % (4 * cycles), cycles, random() % 9};
            given.push_back({{ruler.sample.time, ruler.sample.time + length}, lost, counts});
            LATSCOPE_TRY(ruler.step(
                **writer, length,
                [&](auto cpu) {
                    return cpu == 1 ? counts : Ruler::Counts{9000, 1000, 1};
                },
                lost));
        }
    }
    LATSCOPE_TRY((*writer)->finish());
    return given;
}

Cell mergedByHand(const std::vector<GivenInterval>& given, const std::function<bool(TimeRange)>& takes) {
    Cell cell{.minimum = 1e9F, .maximum = -1, .gap = Gap::LowTraffic};
    double instructions = 0;
    double cycles = 0;
    for (const auto& [time, lost, counts] : given) {
        if (!takes(time))
            continue;
        instructions += double(counts.instructions);
        cycles += double(counts.cycles);
        cell.recorded = true;
        cell.mean = float(instructions / cycles);
        if (counts.cycles >= 100) {
            const auto value = float(double(counts.instructions) / double(counts.cycles));
            cell = {cell.mean, std::min(cell.minimum, value), std::max(cell.maximum, value), 0, Gap::None, true};
        }
    }
    return cell;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithAddingUpByHand_data() {
        QTest::addColumn<std::uint32_t>("cpus");
        QTest::addColumn<std::size_t>("cacheBytes");
        QTest::newRow("fine levels from raw counts") << 2U << History::defaultCacheBytes;
        QTest::newRow("level 0 from raw counts") << 10U << History::defaultCacheBytes;
        QTest::newRow("all levels stored") << 34U << History::defaultCacheBytes;
        QTest::newRow("a cache of a few tiles") << 2U << std::size_t{20'000};
    }
    void agreesWithAddingUpByHand() {
        QFETCH(std::uint32_t, cpus);
        QFETCH(std::size_t, cacheBytes);
        const Scratch scratch;
        std::mt19937 random(cpus);
        const auto given = writeUneven(scratch / "a", cpus, random);
        VERIFY_OK(given);
        History history(*Recording::open(scratch / "a"), cacheBytes);
        const std::vector<Series> rows{{Scope::Cpu, 1, 0, Metric::Ipc}, {Scope::Cpu, 0, 0, Metric::Ipc}};

        for (int round = 0; round < 60; ++round) {
            const Duration from = 1ms * (random() % 27'000) - 1s;
            const TimeRange range{from, from + 1ms * (1 + random() % (round % 2 == 0 ? 30'000 : 600))};
            const Cell expected = mergedByHand(*given, [&](TimeRange time) { return range.holds(time.from, time.to); });
            const auto exact = history.query({Metric::Ipc, Scope::Cpu, range, 1, rows});
            VERIFY_OK(exact);
            QCOMPARE(exact->at(0, 0).recorded, expected.recorded);
            QCOMPARE(exact->at(0, 0).hasValue(), expected.hasValue());
            if (expected.hasValue()) {
                VERIFY_NEAR(exact->at(0, 0).mean, expected.mean, 1e-5);
                QVERIFY(exact->at(0, 0).minimum == expected.minimum && exact->at(0, 0).maximum == expected.maximum);
                VERIFY_NEAR(exact->at(1, 0).mean, 9, 1e-5);
            }

            // Each column shows only what lies within two columns of it, and all that does shows nearby.
            const std::size_t columns = 2 + random() % 40;
            const auto grid = history.query({Metric::Ipc, Scope::Cpu, range, columns, rows});
            VERIFY_OK(grid);
            const Duration width = range.length() / columns;
            for (std::size_t column = 2; column + 2 < columns; ++column) {
                const TimeRange own{from + width * column, from + width * (column + 1)};
                const Cell outer = mergedByHand(*given, [&](TimeRange time) {
                    return time.overlaps({own.from - 2 * width, own.to + 2 * width});
                });
                const Cell inner = mergedByHand(*given, [&](TimeRange time) { return own.holds(time.from, time.to); });
                Cell nearby;
                for (std::size_t other = column - 2; other <= column + 2; ++other)
                    nearby.merge(grid->at(0, other));
                const Cell& cell = grid->at(0, column);
                QVERIFY(!cell.hasValue() || (cell.minimum >= outer.minimum && cell.maximum <= outer.maximum));
                QVERIFY(!inner.hasValue() || (nearby.minimum <= inner.minimum && nearby.maximum >= inner.maximum));
            }
        }

        std::size_t next = 0;
        std::uint64_t lost = 0;
        VERIFY_OK(history.scan(rows, {}, [&](TimeRange time, std::uint32_t skipped, std::span<const Cell>) {
            next += next < given->size() && time == (*given)[next].time && skipped == (*given)[next].lost ? 1 : 0;
            lost += skipped;
        }));
        QCOMPARE(next, given->size());
        QCOMPARE(history.contents().lostSamples, lost);
        QCOMPARE(history.query({Metric::Ipc, Scope::Cpu, {}})->lost[0], lost);
        for (const std::size_t i : {0, 63, 64, 2199, 2200, 2532})
            QCOMPARE(*history.intervalAround((*given)[i].time.from), (*given)[i].time);
        QCOMPARE(*history.intervalAround((*given)[2199].time.to + 500ms), std::nullopt);

        // The second plan's extra CPU has a row, with no data under the first.
        const auto all = history.query({Metric::Ipc, Scope::Cpu, history.contents().extent, 10});
        QCOMPARE(all->rows.size(), cpus + 1);
        QVERIFY(!all->at(cpus, 0).recorded && all->at(cpus, 9).hasValue());
    }

    void aSpikeSurvivesEveryZoomAndGapsKeepTheirReasons() {
        const Scratch scratch;
        VERIFY_OK(writeSynthetic(scratch / "a", {.cpus = 8, .length = 5min, .spike = Spike{CpuId{3}, 123'450ms, 900}}));
        History history(*Recording::open(scratch / "a"));
        for (Duration reach = 20ms; reach < 10h; reach = reach * 3 / 2) {
            const auto grid =
                history.query({Metric::L1MissLatency, Scope::Cpu, {123'450ms - reach, 123'450ms + reach}, 101});
            VERIFY_OK(grid);
            Cell middle;
            for (const std::size_t column : {49, 50, 51})
                middle.merge(grid->at(3, column));
            VERIFY_NEAR(middle.maximum, 900, 1e-3);
        }
        const auto grid = history.query({Metric::L1MissLatency, Scope::Cpu, {0s, 5min}, 100});
        QCOMPARE(grid->at(7, 74).gap, Gap::Offline);
        QCOMPARE(grid->at(6, 56).gap, Gap::NotScheduled);
        QVERIFY(std::ranges::count(grid->cells, Gap::LowTraffic, &Cell::gap) > 0);
        QCOMPARE(grid->lost[36] + grid->lost[37], 5U);
    }

    void columnsDoNotDependOnTheRangeAskedFor() {
        const Scratch scratch;
        VERIFY_OK(writeRuler(scratch / "a", 2, 3000));
        History history(*Recording::open(scratch / "a"));
        for (const Duration width : {3ms, 17ms, 170ms}) {
            const auto whole = history.query({Metric::Ipc, Scope::Cpu, {0s, 150 * width}, 150});
            const auto part = history.query({Metric::Ipc, Scope::Cpu, {97 * width, 102 * width}, 5});
            for (std::size_t column = 0; column < 5; ++column)
                QVERIFY(part->at(1, column).hasValue() && part->at(1, column).mean == whole->at(1, 97 + column).mean);
        }
    }

    void rowsMergeAsTheirMetricDoes() {
        const Cell light{10, 8, 12, 1, Gap::None, true};
        const Cell heavy{20, 5, 30, 3, Gap::None, true};
        const Cell offline{.gap = Gap::Offline, .recorded = true};
        const Cell starved{.gap = Gap::NotScheduled, .recorded = true};
        Grid grid{
            {}, 3, {{.metric = Metric::Ipc}, {.metric = Metric::Ipc}}, {light, heavy, offline, light, starved, light}};
        QCOMPARE(mergeRows(grid).cells[0].mean, 17.5F);
        QCOMPARE(mergeRows(grid).cells[0].minimum, 5.0F);
        QCOMPARE(mergeRows(grid).cells[2].mean, 10.0F);
        grid.rows[0].metric = Metric::DdrReadBandwidth;
        QCOMPARE(mergeRows(grid).cells[0].mean, 30.0F);
        QCOMPARE(mergeRows(grid).cells[1].mean, 10.0F);
        QCOMPARE(mergeRows(grid).cells[2].gap, Gap::NotScheduled);
    }
};
LATSCOPE_TEST(HistoryTest);

} // namespace latscope::test

#include "history_test.moc"
