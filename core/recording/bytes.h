#pragma once

#include "core/base/time.h"

#include <memory>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace latscope {

inline constexpr std::size_t maxVarintBytes = 10;

/// Times and sample numbers past these are refused, so that arithmetic on them cannot overflow.
inline constexpr std::uint64_t maxStoredNanoseconds = 1ULL << 60;
inline constexpr std::uint64_t maxSampleNumber = 1ULL << 48;

/// LEB128. Returns the end of what it wrote.
inline char* putVarint(char* out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = char(value | 0x80);
    *out++ = char(value);
    return out;
}

void appendVarints(std::string& out, std::initializer_list<std::uint64_t> values);

/// Reads untrusted bytes. After a read past the end or a value past its limit, ok() is false and reads give zero.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < std::min(rest_.size(), maxVarintBytes); ++i) {
            const auto byte = std::uint8_t(rest_[i]);
            value |= std::uint64_t(byte & 0x7fU) << (7 * i);
            if (byte < 0x80) {
                rest_.remove_prefix(i + 1);
                return value;
            }
        }
        return fail();
    }
    std::int64_t bounded(std::uint64_t most) {
        const auto value = varint();
        return std::int64_t(value <= most ? value : fail());
    }

    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    std::uint64_t fail() {
        ok_ = false;
        rest_ = {};
        return 0;
    }

    std::string_view rest_;
    bool ok_ = true;
};

/// Makes zstd frames that carry their size and a checksum.
class Packer {
public:
    enum class Aim : std::uint8_t { Small, QuickToRead };

    Packer();
    [[nodiscard]] std::string pack(std::string_view bytes, Aim aim = Aim::Small);

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

class Unpacker {
public:
    Unpacker();
    /// Valid until the next call. Nothing if the frame is damaged or says that it holds more than `limit` bytes.
    [[nodiscard]] std::optional<std::string_view> unpack(std::string_view frame, std::size_t limit);

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
    std::string buffer_;
};

} // namespace latscope
