#include "core/capture/capture.h"
#include "core/capture/source_policy.h"
#include "tests/support/synthetic_machine.h"
#include "tests/support/test.h"

using namespace latscope;
using namespace latscope::test;

struct KeepingSink final : CaptureSink {
    std::vector<Plan> plans;
    std::vector<Sample> samples;
    std::function<void()> afterSample = [] {};

    Result<void> onPlan(const Plan& plan) override {
        plans.push_back(plan);
        return {};
    }
    Result<void> onSample(const Sample& sample) override {
        samples.push_back(sample);
        afterSample();
        return {};
    }
    void onNotice(const Notice&) override {}
};

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void changesAndRestartsContinueThePlansAndTheClock() {
        CaptureOptions options{.request = {.interval = 20ms}, .source = SourceChoice::Probe};
        Capture capture(options);
        KeepingSink sink;
        sink.afterSample = [&] {
            options.request.interval = 30ms;
            if (sink.samples.size() == 2)
                capture.change(options);
            if (sink.samples.size() > 2 && sink.plans.size() >= 2)
                capture.stop();
        };
        VERIFY_OK(capture.run(sink));
        VERIFY_OK(capture.run(sink));

        QCOMPARE(sink.plans.size(), 3U);
        QCOMPARE(sink.plans[0].request.interval, 20ms);
        QCOMPARE(sink.plans[1].request.interval, 30ms);
        QCOMPARE(sink.plans[2].id, PlanId{3});
        QCOMPARE(sink.samples.front().time, 0ns);
        for (std::size_t i = 1; i < sink.samples.size(); ++i) {
            QVERIFY(sink.samples[i].time > sink.samples[i - 1].time && sink.samples[i].tick > sink.samples[i - 1].tick);
            QCOMPARE(sink.samples[i].words.size(), sink.plans.at(raw(sink.samples[i].plan) - 1).wordCount());
        }
    }

    void passwordIsAskedOnlyWhereItBuysSomething() {
        auto machine = cascadeLake(1, 2);
        auto pmus = cascadeLakePmus(machine);
        const auto unprivileged = [&](const Request& request) {
            Limits limits;
            for (const Bank& bank : planCounters(machine, pmus, *Catalog::builtIn(), request).plan.banks)
                limits[{bank.pmu, bank.scope}].refused = {Cause::Permission};
            return planCounters(machine, pmus, *Catalog::builtIn(), request, limits).plan;
        };
        QVERIFY(privilegeWouldHelp(unprivileged({})));

        machine.virtualized = true;
        std::erase_if(pmus.pmus, [](const Pmu& pmu) { return pmu.name != "software" && pmu.name != "msr"; });
        QVERIFY(!privilegeWouldHelp(unprivileged({})));
        QVERIFY(privilegeWouldHelp(unprivileged({.groups = {MetricGroup::Os}})));
    }

    void probeJoinsOnlyWhereCountersGiveNoLatency() {
        const auto machine = cascadeLake(1, 2);
        auto pmus = cascadeLakePmus(machine);
        const Plan full = planCounters(machine, pmus, *Catalog::builtIn(), {}).plan;
        QVERIFY(!needsProbe({}, &full));
        QVERIFY(needsProbe({.source = SourceChoice::Both}, &full));

        std::erase_if(pmus.pmus, [](const Pmu& pmu) { return pmu.name == "cpu"; });
        const Plan uncoreOnly = planCounters(machine, pmus, *Catalog::builtIn(), {}).plan;
        QVERIFY(needsProbe({}, &uncoreOnly));
        QVERIFY(!needsProbe({.source = SourceChoice::Counters}, &uncoreOnly));
    }
};
LATSCOPE_TEST(SessionTest);

#include "session_test.moc"
