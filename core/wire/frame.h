#pragma once

#include "core/base/result.h"

#include <cstdint>

namespace latscope {

inline constexpr std::uint16_t protocolVersion = 1;

enum class FrameType : std::uint16_t {
    // From the front end.
    Request = 1, ///< stop sampling, plan this, and answer with Plan or Failure
    Start,       ///< take the first sample now, and one each interval from then on
    Finish,      ///< take a last sample now, then send Done

    // From the helper.
    Hello = 16,
    Plan,
    Replanning, ///< a Replan is on its way, which takes a while on a large machine
    Replan,     ///< the machine has changed, and the samples that follow belong to this plan
    Sample,
    Done, ///< with a notice, if there is something to say
    Failure,
    BadRequest, ///< a failure that the user's options caused
    Evidence,   ///< the doctor's, as JSON, from a helper that was started over ssh
    Remark,     ///< something that the user should know
};

/// A frame is "LATS", a 16-bit version, a 16-bit type and a 32-bit size, little-endian, then that many bytes.
struct Frame {
    FrameType type{};
    std::string_view payload;
};

/// The largest payload that each end accepts. The helper may be privileged, so it takes very little.
inline constexpr std::size_t maxFrameToHelper = 4096;
inline constexpr std::size_t maxFrameFromHelper = 16 << 20;

void appendFrame(std::string& out, FrameType type, std::string_view payload = {});

/// Cuts a byte stream into frames. A bad header is refused before its payload is buffered.
class FrameDecoder {
public:
    explicit FrameDecoder(std::size_t maxPayload) : maxPayload_(maxPayload) {}

    void feed(std::string_view bytes);

    /// Nothing until a whole frame has come. Its payload is valid until the next feed().
    Result<std::optional<Frame>> next();

    /// An error if the stream has ended inside a frame.
    [[nodiscard]] Result<void> atEnd() const;

private:
    std::size_t maxPayload_;
    std::string buffer_;
    std::size_t consumed_ = 0;
};

} // namespace latscope
