#pragma once

#include "core/base/time.h"

#include <memory>
#include <span>

namespace latscope {

/// Ends a wait from another thread or a signal handler.
class Wakeup {
public:
    Wakeup();
    ~Wakeup();
    void signal() const;

    struct Native;

private:
    friend class Channel;
    std::unique_ptr<Native> native_;
};

/// A two-way byte stream that never blocks: a socket, or a pair of pipes.
class Channel {
public:
    /// Defined in channel_PLATFORM.h.
    struct Native;
    explicit Channel(std::unique_ptr<Native> native);
    Channel(Channel&& other) noexcept;
    ~Channel();

    /// How many bytes were moved, which may be none. Once the other end has gone, std::errc::broken_pipe.
    Result<std::size_t> read(std::span<char> buffer);
    Result<std::size_t> write(std::string_view bytes);

    struct Interest {
        Channel* channel = nullptr;
        bool writing = false; ///< as well as reading
    };
    /// Returns false at the deadline, and true as soon as a channel is ready or `wakeup` is signalled.
    static bool wait(std::span<const Interest> interests, SteadyClock::time_point deadline,
                     const Wakeup* wakeup = nullptr);

private:
    std::unique_ptr<Native> native_;
};

} // namespace latscope
