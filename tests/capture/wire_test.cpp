#include "core/capture/helper_stream.h"
#include "core/output/units.h"
#include "core/wire/bytes.h"
#include "tests/support/programs.h"
#include "tests/support/synthetic_machine.h"
#include "tests/support/test.h"

#include <random>

using namespace latscope;
using namespace latscope::test;

namespace {

std::string frameHeader(std::uint16_t version, FrameType type, std::uint32_t size) {
    std::string header = "LATS";
    appendBytes(header, version, type, size);
    return header;
}

Plan serverPlan() {
    const auto machine = cascadeLake(2, 2);
    return planCounters(machine, cascadeLakePmus(machine), *Catalog::builtIn(), {}).plan;
}

} // namespace

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void framesSurviveAnyCutting() {
        std::mt19937 random(4);
        std::vector<std::string> payloads;
        std::string stream;
        for (int i = 0; i < 200; ++i) {
            payloads.emplace_back(random() % 300, char(i));
            appendFrame(stream, FrameType::Sample, payloads.back());
        }
        FrameDecoder decoder(300);
        std::vector<std::string> received;
        for (std::size_t at = 0, step = 0; at < stream.size(); at += step) {
            step = 1 + random() % 40;
            decoder.feed(std::string_view(stream).substr(at, step));
            while (const auto frame = *decoder.next())
                received.emplace_back(frame->payload);
        }
        QCOMPARE(received, payloads);
        VERIFY_OK(decoder.atEnd());
    }

    void bothEndsRefuseBadFrames_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const std::string& bytes, const char* words) {
            QTest::newRow(name) << QByteArray::fromStdString(bytes) << words;
        };
        row("oversized", frameHeader(protocolVersion, FrameType::Request, 1U << 30), "past the limit");
        row("truncated", frameHeader(protocolVersion, FrameType::Request, 100) + "abc", "cut short");
        row("wrong version", frameHeader(protocolVersion + 1, FrameType::Request, 0), "protocol version 2");
        row("not a frame", "Welcome to Debian\n", "Welcome to Debian");
    }
    void bothEndsRefuseBadFrames() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, words);
        FrameDecoder decoder(maxFrameFromHelper);
        decoder.feed(bytes.toStdString());
        const auto frame = decoder.next();
        VERIFY_ERROR(frame ? decoder.atEnd() : frame.error(), words.toStdString());

        QProcess helper;
        helper.start(builtProgram("latscope-helper"), QStringList());
        helper.write(bytes);
        helper.closeWriteChannel();
        QVERIFY(helper.waitForFinished());
        QCOMPARE(helper.exitCode(), 1);
        QVERIFY(helper.readAllStandardError().contains(words.toUtf8()));
    }

    void requestsReadBack() {
        std::mt19937 random(5);
        for (int i = 0; i < 300; ++i) {
            Request request{.groups = {MetricGroup(random() % 6), MetricGroup(random() % 6)},
                            .interval = 1ms + random() % 1000 * 1ms,
                            .perChannel = random() % 2 == 0,
                            .process =
                                random() % 2 == 0 ? std::nullopt : std::optional(ProcessId(1 + random() % 99999))};
            for (auto cpus = random() % 5; cpus > 0; --cpus)
                request.cpus.insert(CpuId(random() % maxCpus));
            QVERIFY(encodeRequest(request).size() <= maxFrameToHelper);
            QVERIFY(*decodeRequest(encodeRequest(request)) == request);
        }
        VERIFY_ERROR(decodeRequest(encodeRequest({.interval = 1us})), "out of range");
        VERIFY_ERROR(decodeRequest(encodeRequest({.groups = {MetricGroup::Probe, MetricGroup::Os}})), "of its own");
    }

    void plansReadBackAndAreChecked() {
        const Plan plan = serverPlan();
        QVERIFY(*planFromJson(planToJson(plan)) == plan);

        Plan wildTerm = plan;
        wildTerm.banks[0].formulas[0].numerator[0].event = 99;
        VERIFY_ERROR(planFromJson(planToJson(wildTerm)), "does not fit its counters");
        Plan wildSite = plan;
        wildSite.banks[0].sites[0].cpu = CpuId{99};
        VERIFY_ERROR(planFromJson(planToJson(wildSite)), "CPU that its machine lacks");
        VERIFY_ERROR(planFromJson(std::string(100'000, '[')), "nested too deeply");
    }

    void samplesMustFitTheirPlan() {
        std::string payload;
        encodeSample({{.words = {1, 2, 3}}}, payload);
        HelperStream stream;
        VERIFY_ERROR(stream.accept({FrameType::Sample, payload}), "before any plan");
        VERIFY_OK(stream.accept({FrameType::Plan, planToJson(serverPlan())}));
        VERIFY_ERROR(stream.accept({FrameType::Sample, payload}), "does not fit its plan");
    }

    void numbersKeepSixFigures() {
        std::mt19937 random(6);
        for (int i = 0; i < 5000; ++i) {
            const double value = std::pow(10, std::uniform_real_distribution(-6.0, 15.0)(random));
            std::string text;
            appendNumber(text, value);
            QVERIFY2(text.find_first_not_of("0123456789.") == std::string::npos, text.c_str());
            VERIFY_NEAR(QByteArray::fromStdString(text).toDouble(), value, 5.01e-6);
        }
    }
};
LATSCOPE_TEST(WireTest);

#include "wire_test.moc"
