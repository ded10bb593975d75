#include "tests/generate/ruler.h"

#include "tests/support/synthetic_machine.h"

namespace latscope::test {
namespace {

constexpr WallTime rulerEpoch(1'700'000'000'000ms);

} // namespace

Ruler::Ruler(std::uint32_t cpus, Duration interval, PlanId id, Duration start)
    : plan{.id = id, .machine = cascadeLake(1, cpus, 1), .request = {.interval = interval}} {
    Bank bank{.pmu = "cpu",
              .groups = {{{"instructions"}, {"cycles"}, {"page-faults"}}},
              .formulas = {{Metric::Ipc, FormulaKind::Ratio, {{0, 0}}, {{0, 1}}},
                           {Metric::PageFaults, FormulaKind::Rate, {{0, 2}}}}};
    for (const Cpu& cpu : plan.machine.cpus)
        bank.sites.push_back({.cpu = cpu.id});
    plan.banks = {bank};
    sample = {id, 0, start, rulerEpoch + std::chrono::floor<std::chrono::milliseconds>(start),
              std::vector<std::uint64_t>(plan.wordCount())};
}

Result<void> Ruler::begin(CaptureSink& sink) const {
    LATSCOPE_TRY(sink.onPlan(plan));
    return sink.onSample(sample);
}

Result<void> Ruler::step(CaptureSink& sink, Duration length, const CountsOf& counts, std::uint64_t lost) {
    sample.tick += 1 + lost;
    sample.time += length;
    sample.wall = rulerEpoch + std::chrono::floor<std::chrono::milliseconds>(sample.time);
    auto word = sample.words.begin();
    for (const Cpu& cpu : plan.machine.cpus) {
        const auto [instructions, cycles, faults] = counts(raw(cpu.id));
        const auto ran = std::uint64_t(length.count());
        for (const auto step : {ran, ran, instructions, cycles, faults})
            *word++ += step;
    }
    return sink.onSample(sample);
}

Result<void> Ruler::stepRegularly(CaptureSink& sink, std::size_t intervals) {
    const auto counts = [this](std::uint32_t cpu) {
        return Counts{1000 * (cpu + 1) + sample.tick - 1, 2000, (sample.tick - 1) % 3};
    };
    for (std::size_t i = 0; i < intervals; ++i)
        LATSCOPE_TRY(step(sink, plan.request.interval, counts));
    return {};
}

Result<void> writeRuler(const Path& path, std::uint32_t cpus, std::size_t intervals, const RecordingInfo& info) {
    const auto writer = RecordingWriter::create(path, {.info = info, .overwrite = true});
    LATSCOPE_TRY(writer);
    Ruler ruler(cpus);
    LATSCOPE_TRY(ruler.begin(**writer));
    LATSCOPE_TRY(ruler.stepRegularly(**writer, intervals));
    return (*writer)->finish();
}

} // namespace latscope::test
