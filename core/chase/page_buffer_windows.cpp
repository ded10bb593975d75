#include "core/chase/page_buffer.h"

#include "core/base/win32_windows.h"

namespace latscope {

/// Large pages need a right that no account has by default, so these are small ones.
Result<PageBuffer> PageBuffer::allocate(std::size_t bytes, std::optional<NodeId> node) {
    void* start = ::VirtualAllocExNuma(::GetCurrentProcess(), nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE,
                                       node ? raw(*node) : NUMA_NO_PREFERRED_NODE);
    if (start == nullptr)
        return systemFailure(fmt::format("cannot take {} MiB of memory", bytes >> 20));
    const std::span memory(static_cast<std::byte*>(start), bytes);
    return PageBuffer(memory, memory);
}

PageBuffer::~PageBuffer() {
    if (!mapping_.empty())
        ::VirtualFree(mapping_.data(), 0, MEM_RELEASE);
}

} // namespace latscope
