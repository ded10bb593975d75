#include "core/capture/source_policy.h"
#include "core/doctor/diagnose.h"
#include "core/doctor/report_text.h"
#include "core/etw/trace_sampler.h"
#include "tests/etw/fake_system.h"
#include "tests/support/test.h"

namespace latscope::test {
namespace {

/// A fake Windows on a physical PC, and the evidence that it would give.
struct WindowsPc : FakeWindows {
    Evidence evidence{.dmiVendor = "ASUS", .dmiProduct = "System Product Name", .windows = WindowsEvidence{}};

    void runHyperV(bool asHost) {
        evidence.hypervisorSignature = "Microsoft Hv";
        evidence.windows->hyperVRoot = asHost;
        hardware.virtualized = !asHost;
    }

    void listOnlyTimer() {
        list = {};
        addSources(list, {"Timer", "TimerFixed"});
    }

    Plan plan() { return (*etw::openTrace(*this, trialRequest()))->plan(); }

    bool needsTheProbe() {
        const Plan counters = plan();
        return needsProbe({}, &counters);
    }

    Report report() {
        evidence.windows->elevated = elevated;
        evidence.windows->profileSources = list;
        return diagnose(plan(), *evidenceFromJson(evidenceToJson(evidence)));
    }

    /// "STATUS CAUSE ADVICE"
    QString finding(Capability capability) {
        const Finding found = *report().find(capability);
        return fmt::format("{} {} {}", nameOf(found.status()), found.cause ? nameOf(*found.cause) : "-",
                           found.advice != nullptr ? found.advice->id : "-")
            .c_str();
    }

    /// In every format.
    bool mentions(const char* words) {
        QString text;
        for (const auto format : allOf<ReportFormat>())
            text += renderReport(report(), format).c_str();
        return text.contains(words, Qt::CaseInsensitive);
    }
};

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void zen2HasL1AndHearsNothingOfHyperV() {
        WindowsPc pc;
        pc.hardware = zen2Desktop();
        pc.list = sharedSources("zen2-profile-sources.txt");
        SKIP_UNLESS(!pc.list.sources.empty(), "the reference folder is missing");
        QCOMPARE(pc.finding(Capability::CacheHitRates), "available - -");
        QCOMPARE(pc.finding(Capability::CoreCounters), "absent cpu_lacks_event cpu-lacks-event");
        QCOMPARE(pc.finding(Capability::L1MissLatency), "absent not_on_windows windows-lacks");
        QVERIFY(pc.mentions("CacheMisses is not offered on this CPU; the nearest is DcacheMisses, which is L1"));
        QVERIFY(!pc.mentions("Hyper-V") && !pc.mentions("Microsoft Hv") && !pc.report().platform.hypervisor);
        pc.runHyperV(true);
        QVERIFY(!pc.mentions("Hyper-V") && !pc.mentions("Microsoft Hv") && !pc.report().platform.hypervisor);
    }

    void intelIsToldWhatToRegister() {
        WindowsPc pc;
        pc.list = sharedSources("intel-profile-sources.txt");
        SKIP_UNLESS(!pc.list.sources.empty(), "the reference folder is missing");
        QCOMPARE(pc.finding(Capability::CoreCounters), "available - -");
        QCOMPARE(pc.finding(Capability::CacheHitRates), "available - -");
        QCOMPARE(pc.finding(Capability::DdrLatency), "absent not_on_windows windows-lacks");
        QCOMPARE(pc.finding(Capability::L1MissLatency), "blocked source_not_registered windows-register");
        QVERIFY(pc.mentions("FAMILY is 6 and MODEL is 85"));
        QVERIFY(pc.mentions("NAME is L1D_PEND_MISS.PENDING, with EVENT 0x48, UNIT 0x1 and CMASK 0"));
        QVERIFY(pc.mentions("NAME is MEM_LOAD_RETIRED.L1_MISS+FB_HIT, with EVENT 0xd1, UNIT 0x48 and CMASK 0"));
        QVERIFY(pc.needsTheProbe());

        addSources(pc.list, {"L1D_PEND_MISS.PENDING", "MEM_LOAD_RETIRED.L1_MISS+FB_HIT"});
        QCOMPARE(pc.finding(Capability::L1MissLatency), "available - -");
        QVERIFY(!pc.needsTheProbe());
    }

    void thePromptComesOnlyWhereItWouldUnlockCounters() {
        WindowsPc pc;
        pc.elevated = false;
        QCOMPARE(pc.finding(Capability::CoreCounters), "untested permission windows-elevate");
        QVERIFY(!pc.mentions("sudo"));
        QVERIFY(privilegeWouldHelp(pc.plan()));
        pc.listOnlyTimer();
        QVERIFY(!privilegeWouldHelp(pc.plan()));
        pc.list = {etw::Listing::Denied};
        QVERIFY(privilegeWouldHelp(pc.plan()));
    }

    void anAdministratorWhoIsRefusedIsNotToldToElevate() {
        WindowsPc pc;
        pc.list = {etw::Listing::Denied};
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked permission windows-right");
    }

    void countersInUse() {
        WindowsPc pc;
        pc.freeCounters = 0;
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked pmu_busy windows-busy");
    }

    void onlyTheTimerWithNoHypervisor() {
        WindowsPc pc;
        pc.listOnlyTimer();
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked no_profile_sources windows-timer-only");
        QVERIFY(!pc.mentions("Hyper-V"));
    }

    void onlyTheTimerOnAHyperVHost() {
        WindowsPc pc;
        pc.listOnlyTimer();
        pc.runHyperV(true);
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked no_profile_sources windows-hypervisor-host");
        QVERIFY(!pc.report().platform.hypervisor);
        const Report report = pc.report();
        QVERIFY(*reportFromJson(reportToJson(report)) == report);
    }

    void onlyTheTimerInAHyperVGuest() {
        WindowsPc pc;
        pc.listOnlyTimer();
        pc.runHyperV(false);
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked no_vpmu hyper-v");
        pc.evidence.windows->hyperVRoot = true; // with virtualization-based security inside the guest
        QCOMPARE(pc.finding(Capability::CoreCounters), "blocked no_vpmu hyper-v");
    }

    void aProfilePathStaysOutOfReports() {
        WindowsPc pc;
        Plan plan = pc.plan();
        plan.absences.push_back(
            {Metric::ProbeLatency, {Cause::ProbeFailed, R"(cannot start C:\Users\someone\a.exe: no)"}});
        QVERIFY(reportToJson(diagnose(plan, pc.evidence)).find("someone") == std::string::npos);
    }
};

LATSCOPE_TEST(FindingsTest);

} // namespace latscope::test

#include "findings_test.moc"
