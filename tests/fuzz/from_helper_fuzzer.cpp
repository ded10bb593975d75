// Whatever a helper sends, the front end refuses it or turns it into finite numbers.

#include "core/capture/merger.h"
#include "core/metrics/interval_stream.h"
#include "core/output/interval_writer.h"

#include <cmath>

using namespace latscope;

namespace {

class PrintingSink final : public CaptureSink {
    Result<void> onPlan(const Plan& plan) override {
        intervals_.start(plan);
        for (const auto& writer : writers_)
            writer->start(plan, intervals_.series(), text_);
        return {};
    }

    Result<void> onSample(const Sample& sample) override {
        const Interval* interval = intervals_.advance(sample);
        if (interval == nullptr)
            return {};
        for (const Reading& reading : interval->readings)
            if (reading.hasValue() && !std::isfinite(reading.value()))
                std::abort();
        for (const auto& writer : writers_)
            writer->write(*interval, text_);
        return {};
    }

    void onNotice(const Notice&) override {}

    IntervalStream intervals_;
    std::array<std::unique_ptr<IntervalWriter>, 3> writers_{makeCsvWriter(), makeJsonWriter(), makeTableWriter(80)};
    std::string text_;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    FrameDecoder decoder(maxFrameFromHelper);
    HelperStream leader;
    for (const auto piece : {std::string_view(data, size / 3), std::string_view(data + size / 3, size - size / 3)}) {
        decoder.feed(piece);
        for (auto frame = decoder.next(); frame && *frame && leader.accept(**frame);)
            frame = decoder.next();
    }
    if (!leader.plan)
        return 0;

    // The same stream also stands in for the probe's, so that merging meets every shape of plan.
    HelperStream probe = leader;
    CaptureClock clock;
    Merger merger(clock, leader.plan->request, {}, "");
    PrintingSink sink;
    while (!leader.samples.empty() && merger.emit(leader, size % 2 == 0 ? &probe : nullptr, sink)) {
    }
    return 0;
}
