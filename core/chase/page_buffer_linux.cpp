#include "core/chase/page_buffer.h"

#include <sys/mman.h>

#include <memory>

namespace latscope {

Result<PageBuffer> PageBuffer::allocate(std::size_t bytes, std::optional<NodeId> /*node*/) {
    constexpr std::size_t hugePage = 2 << 20;
    const std::size_t whole = (bytes + hugePage - 1) / hugePage * hugePage;
    const std::size_t mapped = whole + hugePage;
    void* mapping = ::mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return systemFailure(fmt::format("cannot take {} MiB of memory", whole >> 20));

    void* start = mapping;
    std::size_t space = mapped;
    std::align(hugePage, whole, start, space);
    ::madvise(start, whole, MADV_HUGEPAGE);
    return PageBuffer({static_cast<std::byte*>(mapping), mapped}, {static_cast<std::byte*>(start), bytes});
}

PageBuffer::~PageBuffer() {
    if (!mapping_.empty())
        ::munmap(mapping_.data(), mapping_.size());
}

} // namespace latscope
