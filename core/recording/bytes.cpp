#include "core/recording/bytes.h"

#include <zstd.h>

#include <array>

namespace latscope {

void appendVarints(std::string& out, std::initializer_list<std::uint64_t> values) {
    std::array<char, maxVarintBytes> buffer{};
    for (const auto value : values)
        out.append(buffer.data(), putVarint(buffer.data(), value));
}

Packer::Packer() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
}

std::string Packer::pack(std::string_view bytes, Aim aim) {
    // Negative levels leave literals as they are, and copying those is several times quicker than decoding them.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, aim == Aim::Small ? 1 : -1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    // With room for the bound, only a lack of memory can fail, and then so does resize().
    frame.resize(ZSTD_compress2(context_.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
    return frame;
}

Unpacker::Unpacker() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {}

std::optional<std::string_view> Unpacker::unpack(std::string_view frame, std::size_t limit) {
    // "Unknown" and "error" are the two largest sizes.
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > limit)
        return std::nullopt;
    if (buffer_.size() < size)
        buffer_.resize(size);
    if (ZSTD_decompressDCtx(context_.get(), buffer_.data(), size, frame.data(), frame.size()) != size)
        return std::nullopt;
    return std::string_view(buffer_.data(), size);
}

} // namespace latscope
