#include "core/collect/probe.h"
#include "core/collect/schedule.h"
#include "tests/support/test.h"

#include <random>

using namespace latscope;

class TimingTest : public QObject {
    Q_OBJECT

private slots:
    void latenessNeverAddsUp() {
        const SteadyClock::time_point epoch(1h);
        Schedule schedule(epoch, 10ms);
        std::mt19937 random(3);
        for (std::uint64_t tick = 1; tick <= 500; ++tick)
            QCOMPARE(schedule.take(schedule.due() + random() % 4900 * 1us), tick);
        QCOMPARE(schedule.due(), epoch + 5010ms);
    }

    void overrunSkipsTicks() {
        const SteadyClock::time_point epoch(1h);
        Schedule schedule(epoch, 10ms);
        QCOMPARE(schedule.take(epoch + 47ms), 5U);
        QCOMPARE(schedule.due(), epoch + 60ms);
    }

    void probeKeepsToTenHertzAndToTheInterval() {
        QCOMPARE(probePeriod(100ms, 2, false), 100ms);
        QCOMPARE(probePeriod(1s, 2, false), 100ms);
        QCOMPARE(probePeriod(250ms, 2, false), 125ms);
        QCOMPARE(probePeriod(1ms, 2, false), 100ms);
        QCOMPARE(probePeriod(30ms, 2, false), 120ms);
        QCOMPARE(probePeriod(100ms, 2, true), 500ms);
        QCOMPARE(probePeriod(100ms, 512, false), 400ms);
    }

    void disturbedSegmentsAreDropped() {
        std::vector<Duration> interrupted{14us, 15us, 60us, 13us};
        QCOMPARE(keepUndisturbed(interrupted).time, 42us);
        QCOMPARE(keepUndisturbed(interrupted).segments, 3U);
        std::vector<Duration> preempted{14us, 15us, 3ms, 13us};
        QCOMPARE(keepUndisturbed(preempted).segments, 0U);
        std::vector<Duration> loaded{40us, 55us, 62us, 48us};
        QCOMPARE(keepUndisturbed(loaded).time, 205us);
    }
};
LATSCOPE_TEST(TimingTest);

#include "timing_test.moc"
