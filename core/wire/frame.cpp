#include "core/wire/frame.h"

#include "core/base/text.h"
#include "core/wire/bytes.h"

namespace latscope {
namespace {

constexpr std::string_view frameMagic = "LATS";

} // namespace

void appendFrame(std::string& out, FrameType type, std::string_view payload) {
    out += frameMagic;
    appendBytes(out, protocolVersion, type, std::uint32_t(payload.size()));
    out += payload;
}

void FrameDecoder::feed(std::string_view bytes) {
    buffer_.erase(0, std::exchange(consumed_, 0));
    buffer_ += bytes;
}

Result<std::optional<Frame>> FrameDecoder::next() {
    auto rest = std::string_view(buffer_).substr(consumed_);
    const auto magic = rest.substr(0, frameMagic.size());
    if (!frameMagic.starts_with(magic))
        return failure("it sent \"{}\" where a frame should begin", printable(rest.substr(0, 40)));
    rest.remove_prefix(magic.size());

    std::uint16_t version = 0;
    FrameType type{};
    std::uint32_t size = 0;
    if (!takeBytes(rest, version, type, size))
        return std::nullopt;
    if (version != protocolVersion)
        return failure("it speaks protocol version {} and this program speaks {}; install the same latscope release "
                       "on both sides",
                       version, protocolVersion);
    if (size > maxPayload_)
        return failure("it sent a frame of {} bytes, past the limit of {}", size, maxPayload_);
    if (rest.size() < size)
        return std::nullopt;
    consumed_ = buffer_.size() - rest.size() + size;
    return Frame{type, rest.substr(0, size)};
}

Result<void> FrameDecoder::atEnd() const {
    if (consumed_ != buffer_.size())
        return failure("its last frame was cut short after {} bytes", buffer_.size() - consumed_);
    return {};
}

} // namespace latscope
