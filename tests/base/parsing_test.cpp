#include "core/base/cpu_set.h"
#include "core/base/text.h"
#include "core/base/time.h"
#include "tests/support/test.h"

#include <random>

using namespace latscope;

class ParsingTest : public QObject {
    Q_OBJECT

private slots:
    void durations_data() {
        QTest::addColumn<qint64>("milliseconds");
        for (const char* second : {"1s", "1000ms", "1 S", " 1.0 sec ", "1000 MS", "1000000us", "1,0s"})
            QTest::newRow(second) << qint64{1000};
        QTest::newRow("0,250s") << qint64{250};
        QTest::newRow(".5s") << qint64{500};
        QTest::newRow("1m30s") << qint64{90'000};
        QTest::newRow("1 h 30 min") << qint64{5'400'000};
        QTest::newRow("0") << qint64{0};
    }
    void durations() {
        QFETCH(qint64, milliseconds);
        const auto duration = parseDuration(QTest::currentDataTag());
        VERIFY_OK(duration);
        QCOMPARE(duration->count(), milliseconds * 1'000'000);
    }

    void badDurationsNameTheirFault() {
        VERIFY_ERROR(parseDuration("100"), "100s or 100ms");
        VERIFY_ERROR(parseDuration("1,000ms"), "ambiguous");
        VERIFY_ERROR(parseDuration("5 parsecs"), "not a unit");
        VERIFY_ERROR(parseDuration("-1s"), "not a length of time");
        VERIFY_ERROR(parseDuration(""), "not a length of time");
        VERIFY_ERROR(parseDuration("1.2.3s"), "not a number");
        VERIFY_ERROR(parseDuration("99999999999999999999999h"), "limit");
    }

    void formattedDurationsReadBack() {
        std::mt19937_64 random(1);
        for (int i = 0; i < 2000; ++i) {
            const Duration duration(1 + random() % (std::uint64_t{1} << (1 + random() % 50)));
            const auto read = parseDuration(formatDuration(duration));
            VERIFY_OK(read);
            VERIFY_NEAR(toSeconds(*read), toSeconds(duration), 0.01);
        }
    }

    void wallTimeIsUtc() { QCOMPARE(formatWallTime(WallTime(1'798'884'001'007ms)), "2027-01-02T10:00:01.007Z"); }

    void cpuLists() {
        const CpuSet expected{CpuId{0}, CpuId{1}, CpuId{2}, CpuId{16}};
        for (const char* text : {"0-2,16", "16,2,1,0", "0 - 2, 16", "0-2 16", "0-1,1-2,16,"})
            QCOMPARE(*parseCpuList(text), expected);
        QCOMPARE(formatCpuList(expected), "0-2,16");
        VERIFY_ERROR(parseCpuList("7-3"), "backwards");
        VERIFY_ERROR(parseCpuList("0-4000000000"), "limit");
        VERIFY_ERROR(parseCpuList("-1"), "not a CPU");
        VERIFY_ERROR(parseCpuList("0xff"), "not a CPU");
    }

    void formattedCpuListsReadBack() {
        std::mt19937 random(2);
        for (int i = 0; i < 500; ++i) {
            CpuSet cpus;
            for (auto count = random() % 40; count > 0; --count)
                cpus.insert(CpuId(random() % 64));
            QCOMPARE(*parseCpuList(formatCpuList(cpus)), cpus);
        }
    }

    void controlCharactersCannotReachATerminal() {
        QCOMPARE(printable("a\033[2J\u009b2J\u00b5s\n"), "a [2J 2J\u00b5s ");
    }

    void figuresKeepThreeDigits() {
        QCOMPARE(formatFigure(0.12345), "0.123");
        QCOMPARE(formatFigure(9.996), "10.0");
        QCOMPARE(formatFigure(118.4), "118");
        QCOMPARE(formatFigure(6'204'000), "6200000");
    }
};
LATSCOPE_TEST(ParsingTest);

#include "parsing_test.moc"
