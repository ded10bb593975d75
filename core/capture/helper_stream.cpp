#include "core/capture/helper_stream.h"

#include "core/base/text.h"

namespace latscope {

void HelperStream::expectPlan() {
    *this = {.greeted = greeted, .awaitingPlan = true, .cpuTime = cpuTime};
}

Result<void> HelperStream::accept(const Frame& frame) {
    constexpr std::size_t longestMessage = 1000;
    const auto text = [&] { return printable(frame.payload.substr(0, longestMessage)); };
    if (awaitingPlan &&
        (frame.type == FrameType::Replan || frame.type == FrameType::Sample || frame.type == FrameType::Done))
        return {};

    replanning = frame.type == FrameType::Replanning;
    switch (frame.type) {
    case FrameType::Replanning: return {};
    case FrameType::Hello: greeted = true; return {};
    case FrameType::Plan:
    case FrameType::Replan: {
        auto decoded = planFromJson(frame.payload);
        LATSCOPE_TRY(decoded);
        plan = std::make_shared<const Plan>(std::move(*decoded));
        awaitingPlan = false;
        return {};
    }
    case FrameType::Sample: {
        if (!plan)
            return failure("it sent a sample before any plan");
        auto message = decodeSample(frame.payload, plan->wordCount());
        LATSCOPE_TRY(message);
        cpuTime = message->cpuTime;
        samples.push_back({plan, std::move(message->sample), SteadyClock::now()});
        return {};
    }
    case FrameType::Done: done = text(); return {};
    case FrameType::Remark: remark = text(); return {};
    case FrameType::Evidence: evidence = frame.payload; return {};
    case FrameType::Failure:
    case FrameType::BadRequest:
        refusal = {text(), {}, frame.type == FrameType::BadRequest};
        awaitingPlan = false;
        return {};
    default: return failure("it sent a frame of unknown type {}", raw(frame.type));
    }
}

} // namespace latscope
