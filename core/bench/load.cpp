#include "core/bench/load.h"

#include "core/bench/wording.h"

namespace latscope::bench {
namespace {

constexpr Effort bandwidthEffort{.fewestSamples = 9, .patience = 200ms};
constexpr Effort latencyEffort{.fewestSamples = 18, .patience = 100ms};
constexpr Duration bandwidthSample = 4ms;
constexpr Duration latencySample = 1ms;
constexpr std::uint64_t cacheLineBytes = 64;

constexpr std::uint64_t bytesPerStep(Traffic traffic) {
    return streamLanes * streamStep * (traffic == Traffic::Mixed ? 3 : 2) / 2;
}

/// Spaces steps evenly, and makes up for a short delay but not for a long one.
class Pacer {
public:
    explicit Pacer(double periodNs) : periodNs_(periodNs) {}

    void wait() {
        dueNs_ = std::max(dueNs_, nowNs_ - 16 * periodNs_) + periodNs_;
        while (nowNs_ < dueNs_)
            nowNs_ = double(Duration(SteadyClock::now() - start_).count());
    }

private:
    double periodNs_;
    SteadyClock::time_point start_ = SteadyClock::now();
    double dueNs_ = 0;
    double nowNs_ = 0;
};

} // namespace

std::uint64_t streamBytesFor(std::span<const Cpu> cpus) {
    // A cache that resists thrashing keeps its own size of the stream, whatever the stream's length.
    return std::max(1024 * mebibyte, 16 * cacheBytesOf(cpus));
}

void Load::Stream::step(const Setting& setting) {
    if (setting.traffic == Traffic::Read)
        setting.kernels.read(first + offset, laneBytes);
    else
        setting.kernels.add(first + offset, laneBytes);
    offset = offset + streamStep < laneBytes ? offset + streamStep : 0;
    moved.store(moved.load(std::memory_order_relaxed) + bytesPerStep(setting.traffic), std::memory_order_relaxed);
}

Result<void> Load::add(std::span<const Cpu> cpus, std::span<std::byte> memory) {
    if (const auto least = std::max(2 * cacheBytesOf(cpus), cpus.size() * mebibyte); memory.size() < least)
        return failure("bandwidth needs {} of memory to get past the caches, and only {} can be spared",
                       formatSize(least), formatSize(memory.size()));
    if (memory.size() < 8 * cacheBytesOf(cpus))
        rig_.warn("For lack of memory, the caches serve part of the load, so bandwidth reads high.");

    // An odd number of steps keeps the lanes out of each other's cache sets and DRAM banks.
    const std::size_t steps = memory.size() / cpus.size() / streamLanes / streamStep;
    const std::size_t laneBytes = ((steps - 1) | 1) * streamStep;
    for (std::size_t i = 0; i < cpus.size(); ++i) {
        Stream& stream = streams_[cpus[i].id];
        stream.first = &memory[i * streamLanes * laneBytes];
        stream.laneBytes = laneBytes;
    }
    return {};
}

void Load::beside(const Setting& setting, std::vector<CpuId> loaders, CpuId timer,
                  const std::function<void()>& measure) {
    const std::size_t count = loaders.size();
    const double periodNs = setting.gbps ? double(bytesPerStep(setting.traffic) * count) / *setting.gbps : 0;
    alignas(256) std::atomic<std::size_t> started = 0;
    alignas(256) std::atomic<bool> finished = false;
    loaders.push_back(timer);
    rig_.crew.run(loaders, [&](std::size_t rank) {
        if (rank == count) {
            while (started < count) {
            }
            measure();
            finished = true;
            return;
        }
        Stream& stream = streams_.at(loaders[rank]);
        const Setting own = setting;
        ++started;
        for (Pacer pacer(periodNs); !finished.load(std::memory_order_relaxed); pacer.wait())
            stream.step(own);
    });
}

double Load::gbpsDuring(const std::function<std::uint64_t()>& work) {
    const auto movedSoFar = [this] {
        std::uint64_t bytes = 0;
        for (const auto& [cpu, stream] : streams_)
            bytes += stream.moved.load(std::memory_order_relaxed);
        return bytes;
    };
    // Counts are read just after the clock both times, so the time that reading takes cancels out.
    const auto start = SteadyClock::now();
    const auto before = movedSoFar();
    const auto besides = work();
    const Duration time = SteadyClock::now() - start;
    return double(movedSoFar() - before + besides) / double(time.count());
}

std::optional<Estimate> Load::peakGbps(const StreamKernels& kernels, Traffic traffic) {
    const Setting setting{kernels, traffic};
    std::vector<CpuId> others;
    for (const auto& [cpu, stream] : streams_)
        others.push_back(cpu);
    const CpuId timer = others.back();
    others.pop_back();

    const auto streamAWhile = [&, &stream = streams_.at(timer)] {
        for (const auto end = SteadyClock::now() + bandwidthSample; SteadyClock::now() < end;)
            for (int i = 0; i < 64; ++i)
                stream.step(setting);
        return 0;
    };
    std::optional<Estimate> peak;
    beside(setting, others, timer, [&] {
        peak = rig_.sampler.settle(
            bandwidthEffort, [&] { return rig_.cancelled() ? std::nullopt : std::optional(gbpsDuring(streamAWhile)); });
    });
    return peak;
}

StreamKernels Load::fastestKernels() {
    const auto all = streamKernels();
    StreamKernels fastest = all.front();
    double toBeat = 0;
    for (const StreamKernels& kernels : all) {
        // Narrower kernels must win by more than the noise.
        if (const auto peak = peakGbps(kernels, Traffic::Read); peak && peak->value > toBeat) {
            fastest = kernels;
            toBeat = 1.05 * peak->high;
        }
    }
    return fastest;
}

std::optional<LoadPoint> Load::latencyUnder(const Setting& setting, const std::vector<CpuId>& loaders, CpuId timer,
                                            ColdRing& ring) {
    std::vector<double> bandwidths;
    const auto sample = [&]() -> std::optional<double> {
        if (rig_.cancelled())
            return std::nullopt;
        double latency = 0;
        bandwidths.push_back(gbpsDuring([&] {
            std::uint64_t loads = 0;
            const auto step = [&] {
                const auto timed = ring.step();
                loads += timed.loads;
                return std::vector{timed};
            };
            latency = rig_.sampler.nsPerLoad(step, latencySample);
            return loads * cacheLineBytes;
        }));
        return latency;
    };
    std::optional<Estimate> latency;
    beside(setting, loaders, timer, [&] { latency = rig_.sampler.settle(latencyEffort, sample); });
    return latency ? std::optional(LoadPoint{warmEstimateOf(bandwidths), *latency}) : std::nullopt;
}

} // namespace latscope::bench
