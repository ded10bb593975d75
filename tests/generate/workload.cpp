#include "tests/generate/workload.h"

#include <cmath>

namespace latscope::test {

struct Workload::Job {
    std::string_view name;
    double busy;
    double l1Miss; ///< of loads
    double l2Hit;
    double l3Hit;
    double overlap;    ///< misses in flight
    double prefetched; ///< lines that prefetchers read for each L1 miss
    double dirty;      ///< lines written for each one read
    double walking;    ///< share of cycles
};

namespace {

constexpr std::array<Workload::Job, 6> jobs{{
    {"idle", 0.003, 0.10, 0.40, 0.30, 1.2, 0.0, 0.3, 0.05},
    {"compute", 0.99, 0.01, 0.93, 0.90, 1.5, 0.0, 0.2, 0.002},
    {"serve requests", 0.62, 0.05, 0.70, 0.66, 2.0, 0.05, 0.4, 0.04},
    {"build index", 0.93, 0.09, 0.50, 0.50, 2.6, 0.05, 0.7, 0.09},
    {"scan", 0.97, 0.12, 0.62, 0.35, 8.0, 0.9, 0.35, 0.01},
    {"hash join", 0.98, 0.16, 0.28, 0.24, 1.6, 0.0, 0.1, 0.16},
}};
constexpr const Workload::Job& idleJob = jobs[0];

constexpr double coreGhz = 3.1;
constexpr double dramGhz = 1.333;
constexpr double lookupCycles = 5; ///< which the latency formula adds to the occupancy

} // namespace

Workload::Workload(const Machine& machine, const Synthetic& synthetic)
    : synthetic_(synthetic), noise_(synthetic.seed), sockets_(machine.sockets().size()) {
    const double teamSize = std::max(1.0, double(machine.cpus.size()) / 9);
    std::size_t teamEnd = 0;
    for (const Cpu& cpu : machine.cpus) {
        if (cpus_.size() >= teamEnd || cpus_.back().socket != raw(cpu.socket)) {
            teams_.emplace_back();
            teamEnd = cpus_.size() + std::size_t(std::lround(teamSize * (0.6 + noise_.uniform())));
        }
        const auto lag = std::chrono::duration_cast<Duration>(synthetic.length * noise_.uniform() / 150);
        cpus_.push_back({teams_.size() - 1, raw(cpu.socket), noise_.around1(0.15), 1, lag});
        sockets_[raw(cpu.socket)].cpus += 1;
    }
}

void Workload::advanceTeam(Team& team, Duration now) {
    if (now >= team.until) {
        // The first team is never idle, so that even two CPUs always show something.
        const std::size_t least = &team == teams_.data() ? 1 : 0;
        for (const Job* last = team.job; team.job == last;)
            team.job = &jobs[least + std::size_t(noise_.uniform() * double(jobs.size() - least))];
        team.since = now;
        team.until = now + std::chrono::duration_cast<Duration>(synthetic_.length * (0.06 + 0.2 * noise_.uniform()));
        if (least == 1)
            begunJob_ = team.job->name;
    }
    const double age = toSeconds(now - team.since) / toSeconds(synthetic_.length);
    // Caches are cold when a job begins.
    team.wave = 1 + 0.5 * std::exp(-age * 90) + 0.08 * std::sin(age * 170 + double(&team - teams_.data()));
}

void Workload::runCpu(CpuState& cpu, const Job& job, double wave) {
    using enum Quantity;
    SocketState& socket = sockets_[cpu.socket];
    cpu.drift = 0.95 * cpu.drift + 0.05 * noise_.around1(0.6);
    const double pressure = cpu.bias * cpu.drift * wave * noise_.around1(0.08) * (noise_.uniform() < 0.002 ? 1.5 : 1);
    const double l2Miss = std::min((1 - job.l2Hit) * std::sqrt(pressure), 0.95);
    const double l3Miss = std::min((1 - job.l3Hit) * std::sqrt(pressure), 0.95);
    const double ghz = coreGhz * noise_.around1(0.02) - 0.3 * job.busy;
    const double missCycles = 9 + l2Miss * (45 + l3Miss * socket.dramNanoseconds * ghz);
    const double missesPerInstruction = 0.3 * job.l1Miss * noise_.around1(0.1);
    const double waiting = missesPerInstruction * missCycles / job.overlap;
    const double busy = std::min(job.busy * noise_.around1(std::min(1.1 - job.busy, 0.3)), 1.0);

    Rates& rates = cpu.rates;
    rates[Tsc] = syntheticReferenceGhz;
    rates[ReferenceCycles] = busy * syntheticReferenceGhz;
    rates[Cycles] = busy * ghz;
    rates[Instructions] = rates[Cycles] / (0.38 + waiting);
    rates[AnyL1Misses] = rates[Instructions] * missesPerInstruction;
    rates[L1Hits] = 0.3 * rates[Instructions] - rates[AnyL1Misses];
    rates[L1Misses] = 0.8 * rates[AnyL1Misses];
    rates[BufferHits] = 0.2 * rates[AnyL1Misses];
    rates[L2Misses] = l2Miss * rates[L1Misses];
    rates[L2Hits] = rates[L1Misses] - rates[L2Misses];
    rates[L3Misses] = l3Miss * rates[L2Misses];
    rates[L3Hits] = rates[L2Misses] - rates[L3Misses];
    rates[MissOccupancy] = rates[AnyL1Misses] * missCycles;
    rates[MissCycles] = rates[MissOccupancy] / job.overlap;
    rates[StallCycles] = 0.9 * rates[MissCycles];
    rates[WalkCycles] = job.walking * pressure * rates[Cycles];
    rates[Switches] = (40 + 9000 * busy * (1 - busy)) * pressure * 1e-9;
    rates[Migrations] = rates[Switches] * 0.02;
    rates[Faults] = 4000 * job.dirty * busy * pressure * wave * 1e-9;
    rates[MajorFaults] = noise_.uniform() < 0.01 ? 30e-9 : 0;

    const double lines = rates[L3Misses] + job.prefetched * rates[L1Misses];
    socket.demandLines += rates[L3Misses];
    socket.readLines += lines;
    socket.writtenLines += job.dirty * lines;
}

void Workload::runSocket(SocketState& socket) {
    using enum Quantity;
    const double capacity = 0.035 * socket.cpus + 0.1;
    const double load = std::tanh((socket.readLines + socket.writtenLines) / capacity);
    const double queueing = (13 + 16 * load / (1.08 - load)) * noise_.around1(0.04);
    socket.dramNanoseconds = 0.6 * socket.dramNanoseconds + 0.4 * (70 + queueing);
    const double uncoreGhz = (1.9 + 0.5 * std::min(4 * load, 1.0)) * noise_.around1(0.004);

    Rates& rates = socket.rates;
    rates[DramTicks] = dramGhz;
    rates[UncoreTicks] = uncoreGhz;
    rates[Reads] = socket.readLines + 0.002 * noise_.around1(0.5);
    rates[Writes] = socket.writtenLines + 0.001 * noise_.around1(0.5);
    rates[ReadOccupancy] = rates[Reads] * queueing * dramGhz;
    rates[WriteOccupancy] = rates[Writes] * (95 - 35 * load + queueing) * noise_.around1(0.08) * dramGhz;
    rates[PmmReads] = 0.05 * socket.demandLines + 0.0004;
    rates[PmmWrites] = 0.02 * socket.writtenLines + 0.0002;
    rates[PmmReadOccupancy] = rates[PmmReads] * (175 + 2 * queueing) * noise_.around1(0.05) * dramGhz;
    rates[PmmWriteOccupancy] = rates[PmmWrites] * (310 + 4 * queueing) * noise_.around1(0.1) * dramGhz;
    rates[LlcMisses] = socket.demandLines + 0.0005;
    rates[RemoteMisses] = sockets_.size() > 1 ? 0.2 * noise_.around1(0.2) * rates[LlcMisses] : 0;
    rates[LocalMisses] = rates[LlcMisses] - rates[RemoteMisses];
    rates[LocalOccupancy] = rates[LocalMisses] * (55 + queueing) * uncoreGhz;
    rates[RemoteOccupancy] = rates[RemoteMisses] * (112 + 1.2 * queueing) * noise_.around1(0.03) * uncoreGhz;
    rates[LlcOccupancy] = rates[LocalOccupancy] + rates[RemoteOccupancy];
    rates[DeviceReads] = (0.002 + 0.02 * load) * noise_.around1(0.3);
    rates[DeviceWrites] = (0.001 + 0.012 * load) * noise_.around1(0.3);
    rates[MmioReads] = 2e-6 * noise_.around1(0.5);
    rates[MmioWrites] = rates[DeviceReads] * 0.004;
    socket.readLines = socket.writtenLines = socket.demandLines = 0;
}

void Workload::advance(Duration start, Duration end) {
    begunJob_ = {};
    for (Team& team : teams_)
        advanceTeam(team, start);
    for (CpuState& cpu : cpus_) {
        const Team& team = teams_[cpu.team];
        const bool late = team.since > Duration{} && start < team.since + cpu.lag;
        runCpu(cpu, late ? jobs[team.job == &idleJob ? 0 : 2] : *team.job, team.wave);
    }
    if (const auto& spike = synthetic_.spike; spike && start <= spike->time && spike->time < end) {
        CpuState& cpu = cpus_.at(raw(spike->cpu));
        runCpu(cpu, jobs[2], 1);
        const double ghz = syntheticReferenceGhz * cpu.rates[Quantity::Cycles] / cpu.rates[Quantity::ReferenceCycles];
        cpu.rates[Quantity::MissOccupancy] =
            cpu.rates[Quantity::AnyL1Misses] * (spike->nanoseconds * ghz - lookupCycles);
    }
    for (SocketState& socket : sockets_)
        runSocket(socket);
}

} // namespace latscope::test
