#pragma once

#include "core/base/win32_windows.h"
#include "core/wire/channel.h"

#include <atomic>

namespace latscope {

/// One end of a named pipe, opened for overlapped use. Another thread may still be waiting for its peer.
struct PipeEnd {
    UniqueHandle pipe;
    UniqueHandle settled = makeLatch(); ///< until it is signalled, a channel moves nothing
    std::atomic<bool> connected = false;

    /// Without a peer, a channel finds its stream ended.
    void settle(bool withPeer) {
        connected = withPeer;
        ::SetEvent(settled.get());
    }
};

/// A read or write that the system carries out in a buffer of ours.
struct Transfer {
    UniqueHandle idle = makeLatch(true);
    OVERLAPPED overlapped{.hEvent = idle.get()};
    std::string bytes;
    bool pending = false;
};

struct Channel::Native {
    explicit Native(std::shared_ptr<PipeEnd> pipeEnd) : end(std::move(pipeEnd)) {}
    Native(const Native&) = delete;
    Native& operator=(const Native&) = delete;
    ~Native();

    std::shared_ptr<PipeEnd> end;
    Transfer incoming;
    Transfer outgoing;
    std::string_view unread; ///< within incoming.bytes
};

} // namespace latscope
