#include "core/wire/connection.h"

namespace latscope {

Connection::Connection(Channel channel, std::size_t maxIncoming)
    : channel_(std::move(channel)), decoder_(maxIncoming), chunk_(std::min<std::size_t>(maxIncoming, 64 << 10), '\0') {}

Result<void> Connection::flush() {
    if (outgoing_.empty())
        return {};
    const auto written = channel_.write(outgoing_);
    LATSCOPE_TRY(written);
    outgoing_.erase(0, *written);
    blocked_ = !outgoing_.empty();
    return {};
}

Result<std::optional<Frame>> Connection::receive() {
    while (true) {
        auto frame = decoder_.next();
        if (!frame || *frame)
            return frame;
        const auto count = channel_.read(chunk_);
        if (!count) {
            LATSCOPE_TRY(decoder_.atEnd());
            return count.error();
        }
        if (*count == 0)
            return std::nullopt;
        decoder_.feed({chunk_.data(), *count});
    }
}

} // namespace latscope
