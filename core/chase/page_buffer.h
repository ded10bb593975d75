#pragma once

#include "core/base/ids.h"
#include "core/base/result.h"

#include <span>

namespace latscope {

/// Untouched memory, aligned for huge pages and backed by them where the system gives them without set-up.
class PageBuffer {
public:
    /// Windows takes the node now or never. Linux takes it later, from Placement::bindMemory().
    static Result<PageBuffer> allocate(std::size_t bytes, std::optional<NodeId> node = {});

    PageBuffer(PageBuffer&& other) noexcept
        : mapping_(std::exchange(other.mapping_, {})), bytes_(std::exchange(other.bytes_, {})) {}
    PageBuffer& operator=(PageBuffer&& other) noexcept {
        std::swap(mapping_, other.mapping_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~PageBuffer();

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    PageBuffer(std::span<std::byte> mapping, std::span<std::byte> bytes) : mapping_(mapping), bytes_(bytes) {}

    std::span<std::byte> mapping_;
    std::span<std::byte> bytes_;
};

} // namespace latscope
