#include "tests/generate/generator.h"

#include "core/recording/writer.h"
#include "tests/generate/workload.h"
#include "tests/support/synthetic_machine.h"

#include <cmath>

namespace latscope::test {
namespace {

/// By the first of these that its name contains.
Quantity quantityOf(std::string_view event) {
    using enum Quantity;
    static constexpr std::pair<std::string_view, Quantity> table[] = {{"tsc", Tsc},
                                                                      {"aperf", Cycles},
                                                                      {"mperf", ReferenceCycles},
                                                                      {"REF_TSC", ReferenceCycles},
                                                                      {"CPU_CLK_UNHALTED", Cycles},
                                                                      {"INST_RETIRED", Instructions},
                                                                      {"L1_MISS+", AnyL1Misses},
                                                                      {"L1_HIT", L1Hits},
                                                                      {"L1_MISS", L1Misses},
                                                                      {"FB_HIT", BufferHits},
                                                                      {"L2_HIT", L2Hits},
                                                                      {"L2_MISS", L2Misses},
                                                                      {"L3_HIT", L3Hits},
                                                                      {"L3_MISS", L3Misses},
                                                                      {"PENDING_CYCLES", MissCycles},
                                                                      {"L1D_PEND_MISS", MissOccupancy},
                                                                      {"STALLS", StallCycles},
                                                                      {"WALK", WalkCycles},
                                                                      {"context-switches", Switches},
                                                                      {"cpu-migrations", Migrations},
                                                                      {"page-faults", Faults},
                                                                      {"major-faults", MajorFaults},
                                                                      {"UNC_M_CLOCKTICKS", DramTicks},
                                                                      {"PMM_RPQ_OCCUPANCY", PmmReadOccupancy},
                                                                      {"PMM_WPQ_OCCUPANCY", PmmWriteOccupancy},
                                                                      {"PMM_RPQ", PmmReads},
                                                                      {"PMM_WPQ", PmmWrites},
                                                                      {"RPQ_OCCUPANCY", ReadOccupancy},
                                                                      {"WPQ_OCCUPANCY", WriteOccupancy},
                                                                      {"RPQ", Reads},
                                                                      {"WPQ", Writes},
                                                                      {"CAS_COUNT.RD", Reads},
                                                                      {"CAS_COUNT.WR", Writes},
                                                                      {"CHA_CLOCKTICKS", UncoreTicks},
                                                                      {"OCCUPANCY.IA_MISS:DRd:local", LocalOccupancy},
                                                                      {"OCCUPANCY.IA_MISS:DRd:remote", RemoteOccupancy},
                                                                      {"TOR_OCCUPANCY", LlcOccupancy},
                                                                      {":local", LocalMisses},
                                                                      {":remote", RemoteMisses},
                                                                      {"IA_MISS_DRD", LlcMisses},
                                                                      {"IO_MISS_RDCUR", DeviceReads},
                                                                      {"IO_MISS_ITOM", DeviceWrites},
                                                                      {"IA_MISS:PRd", MmioReads},
                                                                      {"IA_MISS:WiL", MmioWrites}};
    for (const auto& [part, quantity] : table)
        if (event.find(part) != std::string_view::npos)
            return quantity;
    return Nothing;
}

Plan syntheticPlan(const Synthetic& synthetic) {
    const std::uint32_t wanted = synthetic.cpus >= 512 ? 4 : synthetic.cpus >= 16 ? 2 : 1;
    const std::uint32_t sockets = synthetic.cpus % wanted == 0 ? wanted : 2;
    const std::uint32_t threads = synthetic.cpus > 2 && synthetic.cpus % (2 * sockets) == 0 ? 2 : 1;
    const Machine machine = cascadeLake(sockets, synthetic.cpus / sockets / threads, threads);
    const Request request{
        .groups = synthetic.groups, .interval = synthetic.interval, .perChannel = synthetic.perChannel};
    Plan plan = planCounters(machine, cascadeLakePmus(machine), *Catalog::builtIn(), request).plan;
    plan.id = PlanId{1};
    plan.referenceGhz = syntheticReferenceGhz;
    return plan;
}

} // namespace

class Generator::State {
public:
    explicit State(const Synthetic& wanted)
        : plan(syntheticPlan(wanted)), workload(plan.machine, wanted), synthetic_(wanted), noise_(~wanted.seed) {
        for (const Bank& bank : plan.banks) {
            auto& ofBank = quantities_.emplace_back();
            for (const EventGroup& group : bank.groups)
                for (const Event& event : group)
                    ofBank.push_back(quantityOf(event.name));
        }
    }

    const Sample& next() {
        constexpr WallTime began(1'767'261'600'000ms); // 10:00 UTC on 1 January 2026
        if (sample_.words.empty())
            return sample_ = {plan.id, 0, {}, began, std::vector<std::uint64_t>(plan.wordCount())};
        const Duration start = sample_.time;
        const auto ticks = std::uint64_t(synthetic_.length / synthetic_.interval);
        sample_.tick += synthetic_.gaps && ticks >= 100 && sample_.tick == ticks * 37 / 100 ? 6 : 1;
        sample_.time = synthetic_.interval * sample_.tick + Duration(std::lround(60'000 * noise_.uniform()));
        sample_.wall = began + std::chrono::floor<std::chrono::milliseconds>(sample_.time);
        workload.advance(start, sample_.time);
        std::uint64_t* words = sample_.words.data();
        for (std::size_t bank = 0; bank < plan.banks.size(); ++bank)
            for (const Site& site : plan.banks[bank].sites)
                words = count(plan.banks[bank], quantities_[bank], site, {start, sample_.time}, words);
        return sample_;
    }

    Plan plan;
    Workload workload;

private:
    /// Whether this CPU is the one, counting from the last, that has a gap in this part of the recording.
    [[nodiscard]] bool inGap(CpuId cpu, std::uint32_t fromLast, TimeRange time, double from, double to) const {
        const double share = toSeconds(time.from) / toSeconds(synthetic_.length);
        return synthetic_.gaps && synthetic_.cpus >= 4 && raw(cpu) + fromLast + 1 == synthetic_.cpus && from <= share &&
               share < to && !(synthetic_.spike && synthetic_.spike->cpu == cpu);
    }

    /// Advances one site's words, and returns the next site's.
    std::uint64_t* count(const Bank& bank, const std::vector<Quantity>& quantities, const Site& site, TimeRange time,
                         std::uint64_t* words) {
        const bool perCpu = bank.scope == Scope::Cpu;
        const bool takesTurns = bank.pmu != "msr" && bank.pmu != "software";
        const Rates& rates =
            perCpu ? workload.ofCpu(site.cpu) : workload.ofSocket(plan.machine.cpus[raw(site.cpu)].socket);
        const double portion = perCpu ? 1 : noise_.around1(0.05) * sockets_ / double(bank.sites.size());
        const bool offline = perCpu && inGap(site.cpu, 0, time, 0.70, 0.78);
        const bool starved = perCpu && takesTurns && inGap(site.cpu, 1, time, 0.55, 0.58);

        const Quantity* quantity = quantities.data();
        for (const EventGroup& group : bank.groups) {
            const double enabled = offline ? 0 : double(time.length().count()) + 400 * (noise_.uniform() - 0.5);
            const bool shared = takesTurns && bank.groups.size() > 1;
            const double running = starved  ? 0
                                   : shared ? enabled * noise_.around1(0.04) / double(bank.groups.size())
                                            : enabled;
            *words++ += std::uint64_t(enabled);
            *words++ += std::uint64_t(running);
            for (std::size_t event = 0; event < group.size(); ++event, ++quantity) {
                const double events = rates[*quantity] * running * (*quantity >= Quantity::DramTicks ? 1 : portion);
                *words++ += std::uint64_t(events < 100 ? events + noise_.uniform() : events);
            }
        }
        for (const Formula& formula : bank.formulas)
            if (formula.kind == FormulaKind::PeakClock)
                *words++ = std::uint64_t(rates[Quantity::DramTicks] * 1e6);
        return words;
    }

    Synthetic synthetic_;
    Noise noise_;
    double sockets_ = double(plan.machine.sockets().size());
    std::vector<std::vector<Quantity>> quantities_; ///< by bank, then event
    Sample sample_;
};

Generator::Generator(const Synthetic& synthetic) : state_(std::make_unique<State>(synthetic)) {}

Generator::~Generator() = default;

const Plan& Generator::plan() const {
    return state_->plan;
}

const Sample& Generator::next() {
    return state_->next();
}

std::string_view Generator::begunJob() const {
    return state_->workload.begunJob();
}

Result<void> writeSynthetic(const Path& path, const Synthetic& synthetic, const Progress& progress) {
    if (synthetic.cpus < 2 || synthetic.cpus > 1024 || synthetic.cpus % 2 != 0)
        return usageFailure("the number of CPUs must be even, from 2 to 1024");
    if (synthetic.interval < shortestInterval || synthetic.interval > std::min(longestInterval, synthetic.length))
        return usageFailure("the interval must be from 1 ms to an hour, and no longer than the recording");
    const RecordingInfo info{.labels = {{"seed", std::to_string(synthetic.seed)}}, .synthetic = true};
    const auto created = RecordingWriter::create(path, {.info = info, .overwrite = true});
    LATSCOPE_TRY(created);
    RecordingWriter& writer = **created;
    Generator generator(synthetic);
    LATSCOPE_TRY(writer.onPlan(generator.plan()));
    for (int jobs = 0; writer.time() < synthetic.length;) {
        const Duration start = writer.time();
        LATSCOPE_TRY(writer.onSample(generator.next()));
        if (!generator.begunJob().empty() && ++jobs % 2 == 0)
            LATSCOPE_TRY(writer.addMarker({start, std::string(generator.begunJob())}));
        LATSCOPE_TRY(reportProgress(progress, toSeconds(start) / toSeconds(synthetic.length)));
    }
    return writer.finish();
}

} // namespace latscope::test
