// write-fuzz-seeds DIRECTORY: writes valid inputs for each fuzzer to start from, in DIRECTORY/NAME.

#include "core/collect/counter_sampler.h"
#include "core/doctor/diagnose.h"
#include "core/wire/frame.h"
#include "core/wire/messages.h"
#include "tests/bench_support/sample_results.h"
#include "tests/fake_host/fake_host.h"
#include "tests/support/synthetic_machine.h"

#include <fstream>

using namespace latscope;

namespace {

std::string helperStream(const Request& request) {
    const auto machine = test::cascadeLake(1, 1);
    test::FakeHost host(machine, test::cascadeLakePmus(machine, 1, 1));
    const auto sampler = CounterSampler::create(host, *Catalog::builtIn(), request);
    const Plan& plan = (*sampler)->plan();
    Plan brief = plan;
    brief.absences.resize(1);

    std::string stream;
    std::string payload;
    appendFrame(stream, FrameType::Hello);
    appendFrame(stream, FrameType::Plan, planToJson(brief));
    for (std::uint64_t tick = 0; tick < 3; ++tick) {
        host.advance(request.interval);
        SampleMessage message{
            {.tick = tick, .time = host.now(), .words = std::vector<std::uint64_t>(plan.wordCount())}};
        (*sampler)->read(message.sample.words);
        encodeSample(message, payload);
        appendFrame(stream, FrameType::Sample, payload);
    }
    appendFrame(stream, FrameType::Done, "done");
    return stream;
}

std::string frontEndStream(const Request& request) {
    std::string stream;
    appendFrame(stream, FrameType::Request, encodeRequest(request));
    for (const auto type : {FrameType::Start, FrameType::Finish})
        appendFrame(stream, type);
    return stream;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2)
        return 2;
    int count = 0;
    const auto write = [&](const char* fuzzer, const std::string& bytes) {
        create_directories(Path(argv[1]) / fuzzer);
        std::ofstream(Path(argv[1]) / fuzzer / std::to_string(++count), std::ios::binary) << bytes;
    };
    for (const Request& request :
         {Request{.groups = {MetricGroup::Os}, .cpus = {CpuId{1}}},
          Request{.groups = {MetricGroup::Memory}, .perChannel = true}, Request{.groups = {MetricGroup::Latency}},
          Request{.groups = {MetricGroup::Cache}, .process = ProcessId{7}}}) {
        write("from_helper", helperStream(request));
        write("to_helper", frontEndStream(request));
    }
    write("bench_results", benchResultsToJson(test::sampleBenchResults(2, 1, 1)));
    write("report", reportToJson(predict(test::cascadeLake(1, 1), {})));
    write("report", evidenceToJson(gatherEvidence()));
    for (const char* text : {"1h 30min", "0,25 s", "0-7, 16", "event=0x48,umask=1", "config:8-15,32-55"})
        write("text", text);
}
