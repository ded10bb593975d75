#include "core/plan/metric.h"

namespace latscope {
namespace {

constexpr auto makeMetricTable() {
    using enum Metric;
    using enum Unit;
    using enum MetricGroup;
    constexpr auto cpu = Scope::Cpu;
    constexpr auto socket = Scope::Socket;
    return std::array<MetricInfo, metricCount>{{
        {L1MissLatency, "l1_miss_latency_ns", "L1 miss latency", "L1 miss", Nanoseconds, cpu, Latency,
         "How long a load waits, on average, when its data is not in the core's first-level cache. Most such loads "
         "are served by L2 or L3, so this is usually far below DRAM latency and rises as more of them reach memory."},
        {L1MissStall, "l1_miss_stall_ns", "Stall per L1 miss", "L1 stall", Nanoseconds, cpu, Latency,
         "How long an efficiency core stands still for each load that misses its first-level cache. Misses that "
         "overlap with useful work cost nothing here, so this is a lower bound on their latency."},
        {L3MissLoadLatency, "l3_miss_load_latency_ns", "L3 miss load latency", "L3 miss", Nanoseconds, cpu, Latency,
         "How long this CPU's loads wait when they miss every cache, as the core sees it. It is the nearest that "
         "counters come to the DRAM latency that a program feels."},
        {ProbeLatency, "probe_latency_ns", "DRAM latency (probe)", "probe", Nanoseconds, cpu, Probe,
         "How long latscope's own test loads take to come back from the nearest memory. It rises when other programs "
         "keep memory busy, but it does not time their loads."},
        {Frequency, "frequency_ghz", "Core frequency", "clock", Gigahertz, cpu, Latency,
         "The CPU's clock while it is running. Time spent idle does not lower it."},
        {Ipc, "ipc", "Instructions per cycle", "IPC", Number, cpu, Latency,
         "Instructions finished in each running cycle. Below about 1, the CPU is mostly waiting, often for memory."},
        {Busy, "busy", "Busy", "busy", Share, cpu, Latency, "The share of the interval in which the CPU was not idle."},
        {LlcMissLatency, "llc_miss_latency_ns", "LLC miss latency", "LLC miss", Nanoseconds, socket, Latency,
         "How long a read that misses the last-level cache waits for its data. It leaves out the trip between the "
         "core and that cache, so programs wait somewhat longer."},
        {LlcMissLocalLatency, "llc_miss_local_latency_ns", "Local LLC miss latency", "local", Nanoseconds, socket,
         Latency, "LLC miss latency of the reads that this socket's own memory serves."},
        {LlcMissRemoteLatency, "llc_miss_remote_latency_ns", "Remote LLC miss latency", "remote", Nanoseconds, socket,
         Latency, "LLC miss latency of the reads that another socket's memory serves."},
        {LlcMissCxlLatency, "llc_miss_cxl_latency_ns", "CXL LLC miss latency", "CXL", Nanoseconds, socket, Latency,
         "LLC miss latency of the reads that memory attached over CXL serves."},
        {UncoreFrequency, "uncore_frequency_ghz", "Uncore frequency", "uncore", Gigahertz, socket, Latency,
         "The clock of the last-level cache and the fabric between the cores and memory. When it drops, every miss "
         "takes longer."},
        {L1HitRate, "l1_hit_rate", "L1 hit rate", "L1 hit", Share, cpu, Cache,
         "The share of loads that find their data in the first-level cache. A load whose line is still on its way "
         "counts as a miss."},
        {L2HitRate, "l2_hit_rate", "L2 hit rate", "L2 hit", Share, cpu, Cache,
         "Of the loads that reach the second-level cache, the share that it serves."},
        {L3HitRate, "l3_hit_rate", "L3 hit rate", "L3 hit", Share, cpu, Cache,
         "Of the loads that reach the last-level cache, the share that it serves. Data that a prefetcher brought in "
         "counts as a hit, so streaming can look cached."},
        {L1Mpki, "l1_mpki", "L1 misses per 1,000 instructions", "L1 MPKI", PerThousand, cpu, Cache,
         "How often the program misses the first-level cache, relative to the work that it does."},
        {L2Mpki, "l2_mpki", "L2 misses per 1,000 instructions", "L2 MPKI", PerThousand, cpu, Cache,
         "How often the program misses the second-level cache, relative to the work that it does."},
        {L3Mpki, "l3_mpki", "L3 misses per 1,000 instructions", "L3 MPKI", PerThousand, cpu, Cache,
         "How often a load goes all the way to memory, relative to the work done. Even 2 or 3 can dominate a run."},
        {DdrReadLatency, "ddr_read_latency_ns", "DDR read queue time", "DDR rd", Nanoseconds, socket, Memory,
         "How long a read waits in the memory controller's queue before DRAM is asked for it. It is only one part of "
         "a load's latency: the part that grows when memory is congested."},
        {DdrWriteLatency, "ddr_write_latency_ns", "DDR write queue time", "DDR wr", Nanoseconds, socket, Memory,
         "How long a write waits in the memory controller's queue. No program waits for it, and it is often longest "
         "when writes are few, because the controller saves them up."},
        {PmmReadLatency, "pmm_read_latency_ns", "PMM read queue time", "PMM rd", Nanoseconds, socket, Memory,
         "How long a read of persistent memory (Optane) stays in the memory controller's queue."},
        {PmmWriteLatency, "pmm_write_latency_ns", "PMM write queue time", "PMM wr", Nanoseconds, socket, Memory,
         "How long a write to persistent memory (Optane) stays in the memory controller's queue."},
        {DdrReadBandwidth, "ddr_read_gbps", "DDR read bandwidth", "DDR rd", GigabytesPerSecond, socket, Memory,
         "Bytes read from DRAM each second, by cores, prefetchers and devices together."},
        {DdrWriteBandwidth, "ddr_write_gbps", "DDR write bandwidth", "DDR wr", GigabytesPerSecond, socket, Memory,
         "Bytes written to DRAM each second, by cores and devices together."},
        {DdrTotalBandwidth, "ddr_total_gbps", "DDR total bandwidth", "DDR all", GigabytesPerSecond, socket, Memory,
         "Bytes read from and written to DRAM each second. Latency climbs steeply as this nears the machine's peak."},
        {PmmReadBandwidth, "pmm_read_gbps", "PMM read bandwidth", "PMM rd", GigabytesPerSecond, socket, Memory,
         "Bytes read from persistent memory each second."},
        {PmmWriteBandwidth, "pmm_write_gbps", "PMM write bandwidth", "PMM wr", GigabytesPerSecond, socket, Memory,
         "Bytes written to persistent memory each second."},
        {PcieReadBandwidth, "pcie_read_gbps", "PCIe reads", "PCIe rd", GigabytesPerSecond, socket, Io,
         "Bytes that devices read from memory each second, as when a network card sends. Part of a cache line counts "
         "as a whole one, so this is an upper bound."},
        {PcieWriteBandwidth, "pcie_write_gbps", "PCIe writes", "PCIe wr", GigabytesPerSecond, socket, Io,
         "Bytes that devices write to memory each second, as when a network card receives. Part of a cache line "
         "counts as a whole one, so this is an upper bound."},
        {MmioReads, "mmio_reads_per_s", "MMIO reads", "MMIO rd", PerSecond, socket, Io,
         "How often CPUs read a device's registers. Each read stalls its CPU for a round trip to the device."},
        {MmioWrites, "mmio_writes_per_s", "MMIO writes", "MMIO wr", PerSecond, socket, Io,
         "How often CPUs write a device's registers, as when a driver hands it new work."},
        {MemoryStallShare, "memory_stall_share", "Stalled on memory", "stalled", Share, cpu, Stalls,
         "The share of running cycles in which the CPU made no progress while it waited for a load."},
        {TlbWalkShare, "tlb_walk_share", "Walking page tables", "TLB walk", Share, cpu, Stalls,
         "The share of running cycles spent looking up addresses that the TLB did not hold. Huge pages lower it."},
        {MissesInFlight, "misses_in_flight", "Misses in flight", "in flight", Number, cpu, Stalls,
         "How many first-level cache misses are under way at once, while there is any. Near 1, each load waits for "
         "the one before; near 10 or more, the program is streaming."},
        {ContextSwitches, "context_switches_per_s", "Context switches", "switches", PerSecond, cpu, Os,
         "How often the kernel changed which thread runs. Each switch leaves the caches colder."},
        {CpuMigrations, "cpu_migrations_per_s", "CPU migrations", "migrations", PerSecond, cpu, Os,
         "How often a thread arrived from another CPU, leaving its cached data behind."},
        {PageFaults, "page_faults_per_s", "Page faults", "faults", PerSecond, cpu, Os,
         "How often the kernel had to map a page, as on the first touch of new memory."},
        {MajorFaults, "major_faults_per_s", "Major page faults", "major", PerSecond, cpu, Os,
         "How often a page had to be read from disk or swap, which takes thousands of times longer than DRAM."},
        {DramClock, "dram_clock_ghz", "DRAM clock", "DRAM clock", Gigahertz, socket, Memory,
         "The highest rate seen of the memory controller's clock, which stops while the socket sleeps."},
    }};
}

constexpr auto metricTable = makeMetricTable();
static_assert(std::ranges::equal(metricTable, allOf<Metric>(), {}, &MetricInfo::metric), "rows follow the enum");

} // namespace

const MetricInfo& infoOf(Metric metric) {
    return metricTable.at(std::size_t(metric));
}

std::array<std::string_view, metricCount> namesOf(Metric) {
    std::array<std::string_view, metricCount> keys;
    std::ranges::transform(metricTable, keys.begin(), &MetricInfo::key);
    return keys;
}

std::string_view symbolOf(Unit unit) {
    return names("ns", "GHz", "%", "", "", "GB/s", "/s").at(std::size_t(unit));
}

} // namespace latscope
