#pragma once

#include "core/wire/channel.h"
#include "core/wire/frame.h"

namespace latscope {

/// Frames over a channel, for either end.
class Connection {
public:
    Connection(Channel channel, std::size_t maxIncoming);

    void queue(FrameType type, std::string_view payload = {}) { appendFrame(outgoing_, type, payload); }
    /// Sends as much of the queue as the channel takes.
    Result<void> flush();
    [[nodiscard]] std::size_t queued() const { return outgoing_.size(); }

    /// The next frame if it has come, valid until the next call. A clean end of the stream is std::errc::broken_pipe.
    Result<std::optional<Frame>> receive();

    /// What to wait for: input, and room for output if an earlier flush() left some behind.
    [[nodiscard]] Channel::Interest interest() { return {&channel_, blocked_}; }

private:
    Channel channel_;
    FrameDecoder decoder_;
    std::string outgoing_;
    std::string chunk_;
    bool blocked_ = false;
};

} // namespace latscope
