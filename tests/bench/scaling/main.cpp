// How planning, sampling and metrics grow with the CPU count, on synthetic servers of 64 CPUs a socket.
// The kernel is a fake, so this times latscope's own work and not the system calls.

#include "core/base/cpu_time.h"
#include "core/collect/counter_sampler.h"
#include "core/metrics/evaluator.h"
#include "core/output/interval_writer.h"
#include "core/output/text_table.h"
#include "tests/fake_host/fake_host.h"
#include "tests/support/synthetic_machine.h"

using namespace latscope;

namespace {

template <class Work>
double fastestNanoseconds(Work work) {
    auto fastest = Duration::max();
    for (int round = 0; round < 9; ++round) {
        const auto start = processCpuTime();
        work();
        fastest = std::min(fastest, processCpuTime() - start);
    }
    return double(fastest.count());
}

std::vector<std::string> measure(std::uint32_t cpus) {
    const auto machine = test::cascadeLake(cpus / 64, 32);
    auto pmus = test::cascadeLakePmus(machine, 6, 28);
    pmus.pmmModules = true;
    const Catalog& catalog = *Catalog::builtIn();
    test::FakeHost host(machine, pmus);
    const auto sampler = CounterSampler::create(host, catalog, {});
    const Plan& plan = (*sampler)->plan();

    std::array<Sample, 2> samples;
    for (Sample& sample : samples) {
        host.advance(40ms);
        sample = {.time = host.now(), .words = std::vector<std::uint64_t>(plan.wordCount())};
        (*sampler)->read(sample.words);
    }
    Evaluator evaluator(plan);
    Interval interval;
    std::string text;
    const auto csv = makeCsvWriter();
    csv->start(plan, evaluator.series(), text);

    std::vector row{std::to_string(cpus)};
    for (const double nanoseconds : {fastestNanoseconds([&] { planCounters(machine, pmus, catalog, {}); }),
                                     fastestNanoseconds([&] { Evaluator(*planFromJson(planToJson(plan))); }),
                                     fastestNanoseconds([&] { (*sampler)->read(samples[1].words); }),
                                     fastestNanoseconds([&] { evaluator.evaluate(samples[0], samples[1], interval); }),
                                     fastestNanoseconds([&] { csv->write(interval, text.erase()); })})
        row.push_back(fmt::format("{:.0f}", nanoseconds / cpus));
    return row;
}

} // namespace

int main() {
    TextTable table{0, {{"CPUs", "plan", "send and load plan", "sample", "metrics", "CSV"}}};
    for (const std::uint32_t cpus : {64, 256, 1024, 4096})
        table.rows.push_back(measure(cpus));
    fmt::print("Nanoseconds for each CPU; a flat column is linear growth.\n\n{}", table.render());
}
