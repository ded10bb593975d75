#include "tests/doctor/patient.h"
#include "tests/support/test.h"

#include <random>

using namespace latscope;
using namespace latscope::test;

namespace {

struct Ailment {
    const char* name;
    std::function<void(Patient&)> inflict;
    Cause cause;
    std::string_view advice;
    Capability capability = Capability::CoreCounters;
    Status status = Status::Blocked;
};

auto guestWithoutPmu(
    const char* signature, const char* vendor, const char* product,
    const std::function<void(Patient&)>& more = [](Patient&) {}) {
    return [=](Patient& p) { more(p.guest(signature, vendor, product).without("cpu")); };
}

auto filteredIn(Container container, OpenAnswer answer, Cause helperSays) {
    return [=](Patient& p) {
        p.refused(helperSays).evidence.container = container;
        p.evidence.seccompFilter = true;
        p.evidence.threadOpen = p.evidence.cpuOpen = answer;
    };
}

void makeZen3(Patient& p) {
    p.machine.model = {"AuthenticAMD", "Synthetic EPYC", 0x19, 0x01, 1};
    p.without("uncore");
}

std::vector<Ailment> guestAilments() {
    using enum Cause;
    const auto* kvm = "KVMKVMKVM";
    const auto* hyperV = "Microsoft Hv";
    return {
        {"GCE", guestWithoutPmu(kvm, "Google", "Google Compute Engine"), NoVpmu, "gce-enable"},
        {"AWS Nitro", guestWithoutPmu(kvm, "Amazon EC2", "m5.large"), NoVpmu, "aws-size"},
        {"AWS on Xen",
         guestWithoutPmu("XenVMMXenVMM", "Xen", "HVM domU", [](Patient& p) { p.evidence.biosVersion = "4.11.amazon"; }),
         NoVpmu, "aws-size"},
        {"Azure",
         guestWithoutPmu(hyperV, "Microsoft Corporation", "Virtual Machine",
                         [](Patient& p) { p.evidence.azureAssetTag = true; }),
         NoVpmu, "azure"},
        {"Hyper-V", guestWithoutPmu(hyperV, "Microsoft Corporation", "Virtual Machine"), NoVpmu, "hyper-v"},
        {"WSL2",
         guestWithoutPmu(hyperV, "", "", [](Patient& p) { p.machine.kernel = "6.6.87.2-microsoft-standard-WSL2"; }),
         NoVpmu, "wsl"},
        {"KVM", guestWithoutPmu(kvm, "QEMU", "Standard PC"), NoVpmu, "kvm"},
        {"KVM that speaks Hyper-V", guestWithoutPmu("Linux KVM Hv", "OpenStack Foundation", "Nova"), NoVpmu, "kvm"},
        {"KVM that hides its bit",
         guestWithoutPmu("", "QEMU", "Standard PC", [](Patient& p) { p.machine.virtualized = false; }), NoVpmu, "kvm"},
        {"KVM on Raptor Lake",
         guestWithoutPmu(kvm, "QEMU", "Standard PC", [](Patient& p) { p.machine.model.model = 0xb7; }), NoVpmu,
         "kvm-hybrid"},
        {"Proxmox",
         guestWithoutPmu(kvm, "QEMU", "Standard PC",
                         [](Patient& p) {
                             p.machine.model = {"GenuineIntel", "QEMU Virtual CPU version 2.5+", 15, 107};
                         }),
         NoVpmu, "kvm-generic-model"},
        {"Firecracker", guestWithoutPmu(kvm, "", ""), NoVpmu, "microvm"},
        {"TCG", guestWithoutPmu("TCGTCGTCGTCG", "QEMU", "Standard PC"), NoVpmu, "tcg"},
        {"VMware", guestWithoutPmu("VMwareVMware", "VMware, Inc.", "VMware7,1"), NoVpmu, "vmware"},
        {"VirtualBox that claims KVM", guestWithoutPmu(kvm, "innotek GmbH", "VirtualBox"), NoVpmu, "virtualbox"},
        {"Xen", guestWithoutPmu("XenVMMXenVMM", "Xen", "HVM domU"), NoVpmu, "xen"},
        {"Parallels", guestWithoutPmu("", "Parallels International GmbH", "Parallels ARM"), NoVpmu, "parallels"},
        {"Apple", guestWithoutPmu("", "Apple Inc.", "Apple Virtualization Generic Platform"), NoVpmu, "apple"},
        {"another hypervisor", guestWithoutPmu("bhyve bhyve", "FreeBSD", "BHYVE"), NoVpmu, "vm"},
        {"gVisor", guestWithoutPmu(kvm, "", "", [](Patient& p) { p.without("").machine.kernel = "4.19.0-gvisor"; }),
         NoPerf, "gvisor"},
        {"no vPMU outranks permission",
         guestWithoutPmu(kvm, "QEMU", "Standard PC", [](Patient& p) { p.ordinaryUser(); }), NoVpmu, "kvm"},
        {"GCE's lowest level",
         [=](Patient& p) { p.guest(kvm, "Google", "Google Compute Engine").refused(PartialVpmu); }, PartialVpmu,
         "gce-level", Capability::L1MissLatency},
        {"KVM's event filter", [=](Patient& p) { p.guest(kvm, "QEMU", "Standard PC").refused(PartialVpmu); },
         PartialVpmu, "kvm-partial", Capability::L1MissLatency},
        {"AWS uncore", [=](Patient& p) { p.guest(kvm, "Amazon EC2", "c5.9xlarge"); }, NoUncoreInVm, "aws-metal",
         Capability::DdrLatency},
        {"guest uncore, as a user", [=](Patient& p) { p.guest(kvm, "QEMU", "Standard PC").ordinaryUser(); },
         NoUncoreInVm, "bare-metal", Capability::MemoryBandwidth},
    };
}

std::vector<Ailment> accessAilments() {
    using enum Cause;
    constexpr auto core = Capability::CoreCounters;
    constexpr auto untested = Status::Untested;
    return {
        {"paranoid 2", [](Patient& p) { p.ordinaryUser(); }, Permission, "paranoid", core, untested},
        {"paranoid 4", [](Patient& p) { p.ordinaryUser().evidence.paranoid = 4; }, Permission, "paranoid-3", core,
         untested},
        {"CAP_PERFMON at paranoid 3",
         [](Patient& p) {
             p.ordinaryUser().evidence.paranoid = 3;
             p.evidence.capPerfmon = true;
         },
         Permission, "paranoid-3", core, untested},
        {"SELinux denies root", [](Patient& p) { p.refused(Permission).evidence.securityModule = "SELinux"; },
         Permission, "security-module"},
        {"SELinux is not blamed for the level",
         [](Patient& p) { p.ordinaryUser().evidence.securityModule = "SELinux"; }, Permission, "paranoid", core,
         untested},
        {"root denied", [](Patient& p) { p.refused(Permission); }, Permission, "unexplained-denial"},
        {"rootless container", [](Patient& p) { p.refused(Permission).evidence.userNamespace = true; }, Permission,
         "user-namespace", core, untested},
        {"Docker", filteredIn(Container::Docker, OpenAnswer::Eperm, Permission), Seccomp, "docker"},
        {"old Podman", filteredIn(Container::Podman, OpenAnswer::Enosys, NoPerf), Seccomp, "podman"},
        {"systemd sandbox", filteredIn(Container::None, OpenAnswer::Eperm, Seccomp), Seccomp, "sandbox"},
        {"a filter that lets perf through is not blamed",
         [](Patient& p) { p.ordinaryUser().evidence.seccompFilter = true; }, Permission, "paranoid", core, untested},
        {"a user in a privileged container",
         [](Patient& p) { p.ordinaryUser().evidence.container = Container::Docker; }, Permission, "paranoid", core,
         untested},
        {"Kubernetes without the capability",
         [](Patient& p) {
             p.ordinaryUser().evidence.container = Container::Kubernetes;
             p.evidence.mayGainPerfmon = p.evidence.mayGainSysAdmin = false;
         },
         Permission, "kubernetes", core, untested},
        {"no perf", [](Patient& p) { p.without("").evidence.paranoid.reset(); }, NoPerf, "no-perf"},
        {"descriptors", [](Patient& p) { p.refused(DescriptorLimit); }, DescriptorLimit, "descriptors"},
    };
}

std::vector<Ailment> hostAilments() {
    using enum Cause;
    constexpr auto ddr = Capability::DdrLatency;
    return {
        {"watchdog", [](Patient& p) { p.refused(PmuBusy).evidence.inventory.nmiWatchdog = true; }, PmuBusy, "watchdog"},
        {"perf user", [](Patient& p) { p.refused(PmuBusy).evidence.perfUsers = {"perf"}; }, PmuBusy, "perf-users"},
        {"pcm", [](Patient& p) { p.refused(PmuBusy).evidence.registerTools = {"pcm"}; }, PmuBusy, "register-tool"},
        {"unseen holder", [](Patient& p) { p.refused(PmuBusy); }, PmuBusy, "busy"},
        {"Intel driver", [](Patient& p) { p.without("uncore"); }, DriverNotLoaded, "intel-uncore", ddr},
        {"AMD driver", makeZen3, DriverNotLoaded, "amd-uncore", Capability::LlcMissLatency},
        {"AMD driver without a unit",
         [](Patient& p) {
             makeZen3(p);
             p.evidence.inventory.pmus.push_back({.name = "amd_df", .type = 40});
         },
         FirmwareHidesDevice, "amd-unit", Capability::LlcMissLatency},
        {"driver loaded, no PMUs", [](Patient& p) { p.without("uncore").evidence.uncoreDriverLoaded = true; },
         KernelTooOld, "newer-kernel", ddr},
        {"generic driver refuses an event",
         [](Patient& p) { p.refused(EventRefused).evidence.inventory.pmus[1].driver = "generic_arch_v2+"; },
         KernelTooOld, "newer-kernel"},
        {"event refused", [](Patient& p) { p.refused(EventRefused); }, EventRefused, "event-refused"},
        {"hidden controllers", [](Patient& p) { p.without("uncore_imc"); }, FirmwareHidesDevice, "firmware", ddr},
        {"unknown model", [](Patient& p) { p.machine.model.model = 0xfe; }, UnknownCpu, "unknown-cpu",
         Capability::L1MissLatency},
        {"Skylake has no PMM", [](Patient& p) { p.machine.model.stepping = 4; }, NoPmm, "no-pmm",
         Capability::PmmLatency, Status::Absent},
        {"lacks the event", [](Patient& p) { p.refused(CpuLacksEvent); }, CpuLacksEvent, "cpu-lacks-event", ddr,
         Status::Absent},
        {"unverified", [](Patient& p) { p.refused(UnverifiedRecipe); }, UnverifiedRecipe, "unverified-recipe",
         Capability::L1MissLatency, Status::Absent},
        {"one socket", [](Patient& p) { p.refused(OneSocket); }, OneSocket, "one-socket", ddr, Status::Absent},
    };
}

std::vector<Ailment> everyAilment() {
    auto all = guestAilments();
    for (const auto& more : {accessAilments(), hostAilments()})
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

bool hasNote(const Report& report, std::string_view words) {
    return std::ranges::any_of(report.notes,
                               [&](const Note& note) { return note.text.find(words) != std::string::npos; });
}

} // namespace

class RulesTest : public QObject {
    Q_OBJECT

private slots:
    void causeAndAdvice_data() {
        QTest::addColumn<int>("index");
        int index = 0;
        for (const Ailment& ailment : everyAilment())
            QTest::newRow(ailment.name) << index++;
    }
    void causeAndAdvice() {
        QFETCH(int, index);
        const Ailment ailment = everyAilment().at(index);
        Patient patient;
        ailment.inflict(patient);
        const Report report = patient.report();
        const Finding& finding = *report.find(ailment.capability);
        QCOMPARE(std::string(finding.cause ? nameOf(*finding.cause) : "none"), std::string(nameOf(ailment.cause)));
        QCOMPARE(finding.advice->id, std::string(ailment.advice));
        QCOMPARE(finding.status(), ailment.status);
        QVERIFY(!finding.evidence.empty());

        // The same comes of evidence that has travelled, and survives being stored.
        const auto travelled = evidenceFromJson(evidenceToJson(patient.evidence));
        VERIFY_OK(travelled);
        QVERIFY(diagnose(patient.plan(), *travelled) == report);
        const auto stored = reportFromJson(reportToJson(report));
        VERIFY_OK(stored);
        QVERIFY(*stored == report);
    }

    void everyCauseAndEveryAdviceHasACase() {
        // The first two are no faults, and the probe and Windows have their own tests.
        std::set causes{Cause::NotRequested, Cause::IntervalTooShort, Cause::ProbeFailed,
                        Cause::NotOnWindows, Cause::NoProfileSources, Cause::SourceNotRegistered};
        std::set<std::string_view> advised{"probe"};
        for (const Ailment& ailment : everyAilment()) {
            causes.insert(ailment.cause);
            advised.insert(ailment.advice);
        }
        QCOMPARE(causes.size(), allOf<Cause>().size());
        for (const Advice& advice : AdviceBook::builtIn().entries()) {
            QVERIFY2(advised.contains(advice.id) || advice.id == "driver" || advice.id.starts_with("windows-"),
                     advice.id.c_str());
            QCOMPARE(advice.checked.empty(), advice.source.empty());
            const bool cloud =
                std::ranges::any_of(advice.when, [](auto& word) { return fromName<Cloud>(word).has_value(); });
            QVERIFY2(!cloud || !advice.checked.empty(), advice.id.c_str());
        }
        for (const auto cause : allOf<Cause>())
            QCOMPARE(AdviceBook::builtIn().choose(cause, {}) == nullptr,
                     cause == Cause::NotRequested || cause == Cause::IntervalTooShort);
    }

    void aFailedProbeIsNamedWithoutPersonalPaths() {
        const Patient patient;
        Plan plan = patient.plan();
        plan.absences.push_back(
            {Metric::ProbeLatency, {Cause::ProbeFailed, "cannot start '/home/someone/helper': no"}});
        const Finding probe = *diagnose(plan, patient.evidence).find(Capability::Probe);
        QCOMPARE(probe.cause, Cause::ProbeFailed);
        QCOMPARE(probe.advice->id, "probe");
        QCOMPARE(probe.evidence.front(), "cannot start PATH no");
    }

    void aUserIsToldWhatToExpectAndHowToSettleIt() {
        const Report report = Patient().ordinaryUser().report();
        QVERIFY(report.needsPermission());
        const Finding& ddr = *report.find(Capability::DdrLatency);
        QVERIFY(!ddr.available && ddr.expected);
        QCOMPARE(ddr.advice->commands.front().text, "latscope-cli doctor --elevate always");
        QVERIFY(!Patient().guest("KVMKVMKVM", "", "").without("cpu").ordinaryUser().report().needsPermission());
    }

    void whatACaptureLeavesOutIsAvailable() {
        Patient patient;
        patient.request = {.groups = {MetricGroup::Latency, MetricGroup::Cache}, .interval = 1ms};
        QCOMPARE(patient.plan().whyAbsent(Metric::DdrReadLatency)->cause, Cause::NotRequested);
        QCOMPARE(patient.plan().whyAbsent(Metric::L3HitRate)->cause, Cause::IntervalTooShort);
        const Report partial = patient.report();
        for (const Finding& whole : Patient().report().findings)
            QCOMPARE(partial.find(whole.capability)->status(), whole.status());
    }

    void aProbeOnlyCaptureClaimsNoCountersThatAreNotThere() {
        Plan plan{.machine = Patient().machine};
        for (const Metric metric : allOf<Metric>())
            plan.absences.push_back({metric, {Cause::NotRequested}});
        const auto core = [&](const Patient& p) { return *diagnose(plan, p.evidence).find(Capability::CoreCounters); };
        QCOMPARE(core(Patient()).status(), Status::Available);
        QCOMPARE(core(Patient().ordinaryUser()).status(), Status::Untested);
        QCOMPARE(core(Patient().guest("KVMKVMKVM", "", "").without("cpu")).cause, Cause::NoVpmu);
    }

    void aRecheckKeepsOnlyWhatWasReallyTried() {
        const Report authorised = Patient().without("uncore").report();
        Report fresh = Patient().ordinaryUser().report(); // after the driver was loaded
        keepAuthorisedFindings(fresh, authorised);
        QCOMPARE(fresh.find(Capability::CoreCounters)->status(), Status::Available);
        QCOMPARE(fresh.find(Capability::DdrLatency)->status(), Status::Untested);
    }

    void cloudMetalIsNoVirtualMachine() {
        Patient patient;
        patient.evidence.dmiVendor = "Amazon EC2";
        patient.evidence.dmiProduct = "c5.metal";
        const Report report = patient.report();
        QCOMPARE(report.platform.summary(), "AWS c5.metal, bare metal");
        QCOMPARE(report.find(Capability::DdrLatency)->status(), Status::Available);
    }

    void harmlessGapsAreOnlyNotes() {
        Patient patient;
        patient.machine.offline = {CpuId{8}, CpuId{9}};
        patient.machine.cpus.back().allowed = false;
        patient.machine.kernel = "4.9.0-19-amd64";
        patient.evidence.smtControl = "forceoff";
        patient.evidence.lockdown = "integrity";
        patient.evidence.perfUsers = {"node_exporter"};
        patient.evidence.registerTools = {"pcm-memory"};
        const Report report = patient.report();
        for (const char* words : {"QPI", "8-9 (SMT is off)", "cpuset: CPUs 7", "older than 4.15", "integrity",
                                  "node_exporter", "pcm-memory"})
            QVERIFY2(hasNote(report, words), words);
        QVERIFY(report.findings == Patient().report().findings);

        Patient complete;
        complete.evidence.inventory.pmus.push_back({.name = "uncore_upi_0", .type = 50});
        QVERIFY(complete.report().notes.empty());
    }

    void anyMixOfAilmentsGivesAConsistentReport() {
        std::mt19937 random(4);
        const auto ailments = everyAilment();
        for (int round = 0; round < 150; ++round) {
            Patient patient;
            for (int i = 0; i < 3 && patient.evidence.inventory.pmus.size() > 1; ++i)
                ailments[random() % ailments.size()].inflict(patient);
            const Report report = patient.report();
            QCOMPARE(report.findings.size(), allOf<Capability>().size());
            for (const Finding& finding : report.findings) {
                QCOMPARE(finding.cause.has_value(), finding.available != true);
                QCOMPARE(finding.advice != nullptr, finding.cause.has_value());
                QVERIFY(finding.available || (finding.expected && finding.cause == Cause::Permission));
            }
        }
    }
};
LATSCOPE_TEST(RulesTest);

#include "rules_test.moc"
