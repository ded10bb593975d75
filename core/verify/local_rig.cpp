#include "core/chase/page_buffer.h"
#include "core/chase/ring.h"
#include "core/machine/placement.h"
#include "core/verify/verify.h"

#include <future>
#include <thread>

namespace latscope {
namespace {

/// Times bursts that are short enough for most to escape an interrupt.
ChaseTiming timeBursts(const Link* link, const std::stop_token& stop) {
    constexpr std::size_t burstLoads = 8192;
    constexpr std::size_t fewestBursts = 128;
    constexpr std::size_t mostBursts = 1 << 18;
    std::vector<Duration> bursts;
    bursts.reserve(mostBursts);
    std::size_t count = 0;
    const auto start = SteadyClock::now();
    auto last = start;
    for (; count < fewestBursts || !stop.stop_requested(); ++count) {
        link = chase(link, burstLoads);
        const auto now = SteadyClock::now();
        if (count < mostBursts)
            bursts.push_back(now - last);
        last = now;
    }
    const auto median = bursts.begin() + std::ptrdiff_t(bursts.size() / 2);
    std::nth_element(bursts.begin(), median, bursts.end());
    return {double(median->count()) / burstLoads, toSeconds(*median) * double(count) / toSeconds(last - start)};
}

class LocalRig : public VerifyRig {
public:
    LocalRig(const Placement& placement, CpuId cpu, const TrialOptions& options)
        : placement_(placement), cpu_(cpu), stop_(options.stop), capture_(optionsFor(cpu, options.capture)) {}

    Result<void> count(CaptureSink& sink) override {
        const std::stop_callback onStop(stop_, [this] { capture_.stop(); });
        return capture_.run(sink);
    }
    void stopCounting() override { capture_.stop(); }

    Result<WallTime> startChase(std::uint64_t bytes) override {
        std::promise<Result<WallTime>> warm;
        auto answer = warm.get_future();
        chaser_ = std::jthread([this, bytes, warm = std::move(warm)](const std::stop_token& stop) mutable {
            const auto pinned = placement_.pinThisThread(cpu_);
            // Touched first from this CPU, so that the pages are on its node.
            const auto buffer = pinned ? PageBuffer::allocate(bytes) : pinned.error();
            if (!buffer)
                return warm.set_value(buffer.error());
            const Link* link = buildRing(buffer->bytes().first(bytes), 1);
            // A victim cache takes several laps to settle; a ring for DRAM needs only its newest lines pushed out.
            link = chase(link, std::min<std::size_t>(8 * bytes / ringStride, 1 << 20));
            warm.set_value(wallNow());
            timing_ = timeBursts(link, stop);
        });
        return answer.get();
    }

    ChaseTiming finishChase() override {
        chaser_ = {};
        return timing_;
    }

private:
    static CaptureOptions optionsFor(CpuId cpu, CaptureOptions options) {
        options.request = {.groups = {MetricGroup::Latency, MetricGroup::Cache}, .cpus = {cpu}, .interval = 100ms};
        options.source = SourceChoice::Auto; // without counters, there is still a plan that says why
        return options;
    }

    const Placement& placement_;
    CpuId cpu_;
    std::stop_token stop_;
    Capture capture_;
    ChaseTiming timing_;
    std::jthread chaser_;
};

} // namespace

Result<Verification> verifyThisMachine(const TrialOptions& options) {
    const auto machine = discoverMachine();
    LATSCOPE_TRY(machine);
    const auto placement = Placement::create();
    LATSCOPE_TRY(placement);

    // Performance cores have the most events, and the first CPUs take the most interrupts.
    const CpuSet usable = placement->affinity();
    const auto merit = [&](const Cpu& cpu) {
        return std::tuple(usable.contains(cpu.id), cpu.kind != CoreKind::Efficiency, cpu.id);
    };
    const Cpu& cpu = *std::ranges::max_element(machine->cpus, {}, merit);
    LocalRig rig(*placement, cpu.id, options);
    return verifyWith(rig, *machine, cpu, options);
}

} // namespace latscope
