#include "core/bench/plateaus.h"
#include "core/chase/page_buffer.h"
#include "core/chase/rally.h"
#include "core/chase/stream.h"
#include "core/chase/timed_chase.h"
#include "tests/support/test.h"

#include <algorithm>
#include <random>
#include <thread>

using namespace latscope;

class InstrumentsTest : public QObject {
    Q_OBJECT

private slots:
    void aGrownRingVisitsEveryLineOnce() {
        const auto buffer = PageBuffer::allocate(6 << 20);
        GrowingRing ring(buffer->bytes());
        for (const auto bytes : bench::ladderSizes(6 << 20)) {
            ring.growTo(bytes);
            std::vector<bool> seen(bytes / ringStride);
            const Link* link = ring.start();
            for (std::size_t i = 0; i < seen.size(); ++i, link = link->next) {
                const auto offset = std::size_t(reinterpret_cast<const std::byte*>(link) - buffer->bytes().data());
                QVERIFY(offset < bytes && offset % ringStride == 0 && !seen[offset / ringStride]);
                seen[offset / ringStride] = true;
            }
            QCOMPARE(link, ring.start());
            std::size_t loads = 0;
            for (const TimedLoads& stretch : ring.lap())
                loads += stretch.loads;
            QVERIFY(loads > 7 * 1024);
        }
    }

    void aColdRingWrapsAround() {
        const auto buffer = PageBuffer::allocate(2 * ringWindow);
        ColdRing ring(buffer->bytes());
        for (int step = 0; step < 5; ++step)
            QCOMPARE(ring.step().loads, 1024U);
    }

    void everyKernelTouchesExactlyItsLanes() {
        constexpr std::size_t lane = 3 * streamStep / 8;
        constexpr std::size_t step = streamStep / 8;
        const auto buffer = PageBuffer::allocate(streamLanes * lane * 8);
        const std::span words(reinterpret_cast<std::uint64_t*>(buffer->bytes().data()), streamLanes * lane);
        std::ranges::generate(words, std::mt19937_64(1));
        QVERIFY(!streamKernels().empty());
        for (const StreamKernels& kernels : streamKernels()) {
            std::vector expected(words.begin(), words.end());
            std::uint64_t sum = 0;
            for (std::size_t i = 0; i < words.size(); ++i) {
                if (i % lane / step != 1)
                    continue;
                sum += words[i];
                expected[i] += i < 2 * lane ? words[i + 2 * lane] : 0;
            }
            QCOMPARE(kernels.read(&buffer->bytes()[streamStep], lane * 8), sum);
            kernels.add(&buffer->bytes()[streamStep], lane * 8);
            QVERIFY2(std::ranges::equal(words, expected), kernels.name.data());
        }
    }

    void aRallyWithNoFollowerEndsAtItsDeadline() {
        Rally rally(10);
        QVERIFY(!rally.lead(SteadyClock::now() + 5ms));
        rally.follow();
    }

    void theFollowerKeepsUpFromLineToLine() {
        Rally rally(2);
        std::atomic<bool> followed = false;
        std::jthread follower([&] {
            rally.follow();
            followed = true;
        });
        for (std::size_t volley = 0; volley < 2 * Rally::lineCount + 1; ++volley)
            rally.lead(SteadyClock::now() + 2min);
        // A leader that had been left waiting would have finished the rally.
        const bool endedEarly = followed;
        rally.finish();
        QVERIFY(!endedEarly);
    }
};
LATSCOPE_TEST(InstrumentsTest);

#include "instruments_test.moc"
