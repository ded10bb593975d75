#pragma once

#include "core/plan/plan.h"

namespace latscope {

/// Fixed fields and a CPU bitmap, so that the privileged side parses no text.
std::string encodeRequest(const Request& request);
Result<Request> decodeRequest(std::string_view payload);

struct SampleMessage {
    Sample sample;
    Duration cpuTime{}; ///< that the helper has used so far
};

void encodeSample(const SampleMessage& message, std::string& payload);
/// Refuses a sample that does not have exactly `words` words.
Result<SampleMessage> decodeSample(std::string_view payload, std::size_t words);

} // namespace latscope
