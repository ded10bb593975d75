#include "core/bench/sampler.h"

#include "core/bench/host.h"

#include <cmath>

namespace latscope::bench {
namespace {

constexpr double settledWithin = 0.02;
constexpr Duration coarseClockStep = 500ns;
/// Less than a time slice, and more than a window of idle DRAM takes, which may be timed among windows of cache.
constexpr Duration shortestPreemption = 300us;

std::span<const double> warmPart(std::span<const double> samples) {
    return samples.subspan(samples.size() / 3);
}

double medianOf(std::span<const double> values) {
    return estimateOf({values.begin(), values.end()}).value;
}

} // namespace

Estimate estimateOf(std::vector<double> values) {
    std::ranges::sort(values);
    const auto quantile = [&](double share) {
        const double place = share * double(values.size() - 1);
        return std::lerp(values[std::size_t(place)], values[std::size_t(std::ceil(place))], place - std::floor(place));
    };
    return {quantile(0.5), quantile(0.25), quantile(0.75)};
}

Estimate warmEstimateOf(std::span<const double> samples) {
    const auto warm = warmPart(samples);
    return estimateOf({warm.begin(), warm.end()});
}

bool hasSettled(std::span<const double> samples) {
    const auto warm = warmPart(samples);
    if (warm.size() < 4)
        return false;
    const auto [median, low, high] = warmEstimateOf(samples);
    const double drift = medianOf(warm.first(warm.size() / 2)) - medianOf(warm.last(warm.size() / 2));
    // The standard error of a median is close to the interquartile range over the root of the count.
    const double error = (high - low) / std::sqrt(double(warm.size()));
    return std::max(std::abs(drift), error) <= settledWithin * median;
}

Duration measureClockStep() {
    // Any one step may be a preemption.
    constexpr int steps = 100;
    Duration least = Duration::max();
    auto last = SteadyClock::now();
    for (int seen = 0; seen < steps;)
        if (const auto now = SteadyClock::now(); now > last) {
            least = std::min<Duration>(least, now - last);
            last = now;
            ++seen;
        }
    return least;
}

std::optional<Estimate> Sampler::settle(const Effort& effort, const std::function<std::optional<double>()>& sample) {
    const auto start = SteadyClock::now();
    const auto cpuAtStart = threadCpuTime();
    std::vector<double> samples;
    bool settled = false;
    // Judging takes a sort, so it is done ever more rarely.
    for (std::size_t judgeAt = effort.fewestSamples; const auto value = sample();) {
        samples.push_back(*value);
        if (samples.size() < judgeAt)
            continue;
        settled = hasSettled(samples);
        if (settled || SteadyClock::now() - start > effort.patience)
            break;
        judgeAt += 1 + judgeAt / 8;
    }
    const auto running = threadCpuTime() - cpuAtStart;
    const auto elapsed = SteadyClock::now() - start;

    const std::scoped_lock lock(mutex_);
    running_ += running;
    elapsed_ += elapsed;
    if (samples.size() < effort.fewestSamples)
        return std::nullopt;
    ++estimates_;
    unsettled_ += settled ? 0 : 1;
    return warmEstimateOf(samples);
}

double Sampler::nsPerLoad(const std::function<std::vector<TimedLoads>()>& timed, Duration least) const {
    std::vector<TimedLoads> stretches;
    std::vector<double> latencies;
    for (Duration time{}; stretches.size() < 3 || time <= std::max(least, 200 * clockStep_);)
        for (const TimedLoads& stretch : timed()) {
            stretches.push_back(stretch);
            latencies.push_back(double(stretch.time.count()) / double(stretch.loads));
            time += stretch.time;
        }
    const double typical = medianOf(latencies);
    TimedLoads total;
    for (const TimedLoads& stretch : stretches)
        if (double((stretch.time - shortestPreemption).count()) < 3 * typical * double(stretch.loads))
            total = {total.time + stretch.time, total.loads + stretch.loads};
    return double(std::max(total.time, 1ns).count()) / double(total.loads);
}

std::vector<std::string> Sampler::warnings() const {
    std::vector<std::string> warnings;
    if (clockStep_ > coarseClockStep)
        warnings.push_back(fmt::format("The clock is coarse or slow to read ({} a step), so short times read high.",
                                       formatDuration(clockStep_)));
    if (running_ < elapsed_ * 0.9)
        warnings.push_back(fmt::format("The timing threads were kept from their CPUs for {:.0f}% of the time.",
                                       100 * (1 - toSeconds(running_) / toSeconds(elapsed_))));
    if (unsettled_ * 3 > estimates_)
        warnings.push_back(fmt::format("{} of {} figures did not settle within {:.0f}%: see their spread.", unsettled_,
                                       estimates_, 100 * settledWithin));
    return warnings;
}

} // namespace latscope::bench
