#include "tests/catalog/known_machines.h"

#include "core/base/text.h"
#include "tests/support/synthetic_machine.h"

namespace latscope::test {
namespace {

constexpr std::uint32_t boxesOfEachKind = 3;

/// `format` is as in "umask=config:8-15 inv=config:23". The event is config:0-7 unless it says otherwise.
Pmu withFormat(std::string name, std::string_view format) {
    Pmu pmu{.name = std::move(name), .format = {{"event", "config:0-7"}}};
    for (const auto term : split(format, " "))
        pmu.format[std::string(term.substr(0, term.find('=')))] = term.substr(term.find('=') + 1);
    return pmu;
}

const std::string plainUmask = "umask=config:8-15 ";
const std::string hitRates = "l1_hit_rate l2_hit_rate l3_hit_rate l1_mpki l2_mpki l3_mpki ";
const std::string x86Clock = "frequency_ghz busy ";
const std::string bothStalls = "memory_stall_share tlb_walk_share ";
const std::string bigCore = x86Clock + hitRates + bothStalls + "l1_miss_latency_ns ";
const std::string skylakeCore = bigCore + "misses_in_flight ";
const std::string goldenCove = skylakeCore + "l3_miss_load_latency_ns ";
const std::string bandwidth = "ddr_read_gbps ddr_write_gbps ddr_total_gbps ";
const std::string llcLatency = "llc_miss_latency_ns uncore_frequency_ghz ";
const std::string localAndRemote = "llc_miss_local_latency_ns llc_miss_remote_latency_ns ";
const std::string pcie = "pcie_read_gbps pcie_write_gbps ";

Pmu intelCore(std::string name = "cpu", std::string_view umask = "config:8-15") {
    return withFormat(std::move(name), fmt::format("umask={} cmask=config:24-31 edge=config:18 inv=config:23", umask));
}

CpuModel intelModel(std::uint32_t model, std::uint32_t stepping = 1) {
    return {"GenuineIntel", "", 6, model, stepping};
}

std::vector<KnownProcessor> intelServers() {
    const Pmu core = intelCore();
    const Pmu imc = withFormat("uncore_imc_", plainUmask);
    const Pmu wideImc = withFormat("uncore_imc_", "umask=config:8-15,32-55");
    const Pmu freeRunning = withFormat("uncore_imc_free_running_", plainUmask);
    const auto cbox = [](const char* filters) {
        return withFormat("uncore_cbox_", plainUmask + "tid_en=config:19 " + filters);
    };
    const Pmu jktBox = cbox("filter_tid=config1:0-4 filter_opc=config1:23-31");
    const Pmu ivtBox = cbox("filter_tid=config1:0-4 filter_opc=config1:52-60 filter_nc=config1:62");
    const Pmu hsxBox = cbox("filter_tid=config1:0-5 filter_opc=config1:52-60 filter_nc=config1:62");
    const Pmu skxCha = withFormat("uncore_cha_", plainUmask + "filter_rem=config1:32 filter_loc=config1:33 "
                                                              "filter_nm=config1:36 filter_not_nm=config1:37 "
                                                              "filter_opc0=config1:41-50 filter_nc=config1:62");
    const Pmu icxCha = withFormat("uncore_cha_", "umask=config:8-15,32-57");
    const Pmu sprCha = withFormat("uncore_cha_", "umask=config:8-15,32-63");

    const std::string queues = "ddr_read_latency_ns ddr_write_latency_ns ";
    const std::string pmm = "pmm_read_latency_ns pmm_write_latency_ns pmm_read_gbps pmm_write_gbps ";
    const std::string mmio = "mmio_reads_per_s mmio_writes_per_s ";
    const auto any = bandwidth + llcLatency + pcie;
    const auto jkt = any + x86Clock + bothStalls + queues + "l1_hit_rate l1_mpki";
    const auto ivt = any + bigCore + localAndRemote;
    const auto skx = any + skylakeCore + localAndRemote + mmio + queues;
    const auto gnr = skx + "l3_miss_load_latency_ns ";
    const auto srf = any + x86Clock + hitRates + bothStalls + mmio + queues + "l1_miss_stall_ns";
    return {
        {"Sandy Bridge-EP", intelModel(0x2d), "intel-sandybridge-ep", {core, imc, jktBox}, jkt, "snb-ep"},
        {"Ivy Bridge-EP", intelModel(0x3e), "intel-ivybridge-ep", {core, imc, ivtBox}, ivt, "ivt-noqpi"},
        {"Haswell-EP", intelModel(0x3f), "intel-haswell-ep", {core, imc, hsxBox}, ivt + mmio, "hsx"},
        {"Broadwell-EP", intelModel(0x4f), "intel-broadwell-ep", {core, imc, hsxBox}, ivt + mmio},
        {"Broadwell-DE", intelModel(0x56), "intel-broadwell-de", {core, imc, hsxBox}, ivt + mmio},
        {"Skylake-SP", intelModel(0x55, 4), "intel-skylake-sp", {core, imc, skxCha}, skx, "skx-nosmt"},
        {"Cascade Lake", intelModel(0x55, 7), "intel-cascadelake", {core, imc, skxCha}, skx + pmm, "clx-2s-pmm"},
        {"Cooper Lake", intelModel(0x55, 11), "intel-cascadelake", {core, imc, skxCha}, skx + pmm},
        {"Ice Lake-SP", intelModel(0x6a), "intel-icelake-sp", {core, imc, freeRunning, icxCha}, skx + pmm, "icx-2s"},
        {"Sapphire Rapids", intelModel(0x8f), "intel-sapphirerapids", {core, wideImc, sprCha}, gnr + pmm, "spr-2s"},
        {"Emerald Rapids", intelModel(0xcf), "intel-emeraldrapids", {core, wideImc, freeRunning, sprCha}, gnr + pmm},
        {"Granite Rapids", intelModel(0xad), "intel-graniterapids", {core, wideImc, sprCha}, gnr, "gnr-2s"},
        {"Sierra Forest", intelModel(0xaf), "intel-sierraforest", {core, wideImc, sprCha}, srf, "srf-2s"},
    };
}

std::vector<KnownProcessor> intelClients() {
    const Pmu core = intelCore();
    const Pmu big = intelCore("cpu_core");
    const Pmu lion = intelCore("cpu_core", "config:8-15,40-47");
    const Pmu atom = intelCore("cpu_atom");
    const Pmu lowPower = intelCore("cpu_lowpower");
    const Pmu imc = withFormat("uncore_imc", "");
    const Pmu imcs = withFormat("uncore_imc_", "chmask=config:8-11");
    const Pmu freeRunning = withFormat("uncore_imc_free_running_", plainUmask);
    const Pmu cbox = withFormat("uncore_cbox_", plainUmask);
    const Pmu arb = withFormat("uncore_arb", plainUmask);
    const std::vector ring{core, imc, cbox, arb};
    const std::vector alder{big, atom, imcs, freeRunning, cbox, arb};

    const auto skl = skylakeCore + bandwidth;
    const auto adl = goldenCove + bandwidth + "l1_miss_stall_ns";
    const auto adlN = x86Clock + hitRates + bothStalls + bandwidth + "l1_miss_stall_ns";
    const auto lnl = bigCore + bandwidth + "l3_miss_load_latency_ns l1_miss_stall_ns";
    return {
        {"Haswell", intelModel(0x3c), "intel-haswell", ring, bigCore + bandwidth + "uncore_frequency_ghz"},
        {"Broadwell", intelModel(0x3d), "intel-broadwell", ring, bigCore + bandwidth + llcLatency},
        {"Skylake to Comet Lake", intelModel(0x9e), "intel-skylake", ring, skl + llcLatency, "skl-client"},
        {"Ice Lake", intelModel(0x7e), "intel-icelake", ring, skl},
        {"Tiger Lake", intelModel(0x8c), "intel-tigerlake", {core, freeRunning, cbox, arb}, skl},
        {"Rocket Lake", intelModel(0xa7), "intel-rocketlake", ring, skl},
        {"Alder and Raptor Lake", intelModel(0x97), "intel-alderlake", alder, adl, "adl-hybrid"},
        {"Alder Lake-N", intelModel(0xbe), "intel-alderlake", {core, imcs, freeRunning}, adlN},
        {"Meteor Lake", intelModel(0xaa), "intel-meteorlake", alder, adl},
        {"Lunar Lake", intelModel(0xbd), "intel-lunarlake", {lion, atom, imcs, freeRunning}, lnl},
        {"Arrow Lake", intelModel(0xc6), "intel-arrowlake", {lion, atom, lowPower, imcs}, lnl, "arl-hybrid"},
        {"Panther Lake", intelModel(0xcc), "intel-pantherlake", {lion, atom, imcs}, lnl},
    };
}

std::vector<KnownProcessor> amdProcessors() {
    const Pmu core = withFormat("cpu", plainUmask + "event=config:0-7,32-35 cmask=config:24-31");
    const Pmu oldL3 = withFormat("amd_l3", plainUmask + "slicemask=config:48-51 threadmask=config:56-63");
    const Pmu l3 = withFormat("amd_l3", plainUmask + "coreid=config:42-44 enallslices=config:46 enallcores=config:47 "
                                                     "sliceid=config:48-50 threadmask=config:56-57");
    const Pmu oldFabric = withFormat("amd_df", plainUmask + "event=config:0-7,32-35,59-60");
    const Pmu fabric = withFormat("amd_df", "event=config:0-7,32-37 umask=config:8-15,24-27");
    const Pmu umc = withFormat("amd_umc_", "rdwrmask=config:8-9");
    const auto model = [](std::uint32_t family, std::uint32_t number) {
        return CpuModel{"AuthenticAMD", "", family, number};
    };

    const auto zen2 =
        x86Clock + "l1_hit_rate l2_hit_rate l3_hit_rate l1_mpki l2_mpki llc_miss_latency_ns ddr_total_gbps ";
    const auto zen3 = zen2 + "l3_mpki l1_miss_latency_ns misses_in_flight ";
    const auto zen4 = zen3 + bandwidth + pcie + localAndRemote + "llc_miss_cxl_latency_ns memory_stall_share";
    return {
        {"Zen 1", model(0x17, 0x08), "amd-zen1", {core, oldL3, oldFabric}, zen2, "zen1"},
        {"Zen 2", model(0x17, 0x71), "amd-zen2", {core, oldL3, oldFabric}, zen2 + "l3_mpki", "zen2"},
        {"Zen 3", model(0x19, 0x21), "amd-zen3", {core, l3, oldFabric}, zen3, "zen3"},
        {"Zen 4", model(0x19, 0x11), "amd-zen4", {core, l3, fabric, umc}, zen4, "zen4-2s"},
        {"Zen 5", model(0x1a, 0x02), "amd-zen5", {core, l3, fabric, umc}, zen4, "zen5-fabric"},
    };
}

std::vector<KnownProcessor> armProcessors() {
    const auto core = [](const char* name) {
        Pmu pmu = withFormat(name, "event=config:0-15");
        pmu.aliases = {"inst_retired", "cpu_cycles", "ll_cache_rd", "ll_cache_miss_rd", "stall_backend_mem"};
        return std::vector{pmu};
    };
    const auto later = hitRates + "memory_stall_share";
    return {
        {"Neoverse N1", {"0x41", "", 0, 0xd0c}, "arm-neoverse-n1", core("armv8_pmuv3_0"), hitRates},
        {"Neoverse V1", {"0x41", "", 0, 0xd40}, "arm-neoverse-v1", core("armv8_neoverse_v1"), later},
        {"Neoverse N2", {"0x41", "", 0, 0xd49}, "arm-neoverse-n2", core("armv9_neoverse_n2"), later},
        {"Neoverse V2", {"0x41", "", 0, 0xd4f}, "arm-neoverse-v2", core("armv8_pmuv3_0"), later},
    };
}

/// Hybrid PMUs share out the cores in turn, and an uncore PMU names one CPU of each socket.
std::optional<CpuSet> cpusOf(const std::string& pmu, const KnownProcessor& processor, const Machine& machine) {
    if (pmu == "cpu")
        return std::nullopt;
    if (pmu.starts_with("arm"))
        return machine.online();
    const auto isHybrid = [](const Pmu& some) { return some.name.starts_with("cpu_"); };
    const auto kinds = std::ranges::count_if(processor.pmus, isHybrid);
    const auto kind = std::ranges::find(processor.pmus, pmu, &Pmu::name) - processor.pmus.begin();
    CpuSet cpus;
    std::set<SocketId> seen;
    for (const Cpu& cpu : machine.cpus)
        if (pmu.starts_with("cpu_") ? cpu.core % kinds == kind : seen.insert(cpu.socket).second)
            cpus.insert(cpu.id);
    return cpus;
}

} // namespace

const std::vector<KnownProcessor>& knownProcessors() {
    static const auto all = [] {
        std::vector<KnownProcessor> processors;
        for (const auto& some : {intelServers(), intelClients(), amdProcessors(), armProcessors()})
            processors.insert(processors.end(), some.begin(), some.end());
        return processors;
    }();
    return all;
}

Scene::Scene(std::string_view generation, Topology topology)
    : machine(cascadeLake(topology.sockets, topology.cores, topology.threads)) {
    const auto& all = knownProcessors();
    const auto& processor =
        all.at(std::size_t(std::ranges::find(all, generation, &KnownProcessor::generation) - all.begin()));
    machine.model = processor.model;
    for (Cpu& cpu : machine.cpus) {
        cpu.id = CpuId(raw(cpu.id) * topology.idStep);
        cpu.socket = SocketId(raw(cpu.socket) * topology.idStep);
    }

    inventory.pmus.push_back({.name = "software", .type = 1});
    if (machine.model.vendor != "0x41")
        inventory.pmus.push_back(
            {.name = "msr", .type = 9, .format = {{"event", "config:0-63"}}, .aliases = {"tsc", "aperf", "mperf"}});
    for (Pmu box : processor.pmus) {
        const auto family = box.name;
        box.cpus = cpusOf(family, processor, machine);
        for (std::uint32_t number = 0; number < (family.ends_with('_') ? boxesOfEachKind : 1); ++number) {
            box.name = family.ends_with('_') ? family + std::to_string(number * topology.idStep) : family;
            box.type = 10 + std::uint32_t(inventory.pmus.size());
            inventory.pmus.push_back(box);
        }
    }
}

void Scene::removePmus(std::string_view prefix) {
    std::erase_if(inventory.pmus, [&](const Pmu& some) { return some.name.starts_with(prefix); });
}

Pmu& Scene::pmu(std::string_view name) {
    return inventory.pmus.at(std::size_t(std::ranges::find(inventory.pmus, name, &Pmu::name) - inventory.pmus.begin()));
}

Draft Scene::draft() const {
    return planCounters(machine, inventory, *Catalog::builtIn(), request, limits);
}

const Bank* bankOf(const Plan& plan, std::string_view pmu) {
    const auto found = std::ranges::find(plan.banks, pmu, &Bank::pmu);
    return found == plan.banks.end() ? nullptr : &*found;
}

std::string fateOf(const Plan& plan, Metric metric) {
    const Refusal* why = plan.whyAbsent(metric);
    return std::string(why != nullptr ? nameOf(why->cause) : plan.measures(metric) ? "measured" : "unexplained");
}

} // namespace latscope::test
