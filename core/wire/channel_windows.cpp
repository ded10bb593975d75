#include "core/wire/channel_windows.h"

#include <algorithm>
#include <vector>

namespace latscope {
namespace {

constexpr std::size_t transferBytes = 64 << 10;

Error streamEnded() {
    return {"the connection ended", std::make_error_code(std::errc::broken_pipe)};
}

/// False while the peer is still awaited.
Result<bool> isUsable(const PipeEnd& end) {
    if (end.connected)
        return true;
    if (!isSignalled(end.settled.get()))
        return false;
    return end.connected ? Result<bool>(true) : streamEnded();
}

Result<void> noteStart(Transfer& transfer, BOOL outcome) {
    transfer.pending = outcome != 0 || ::GetLastError() == ERROR_IO_PENDING;
    if (transfer.pending)
        return {};
    // So that a wait does not sleep through the end.
    ::SetEvent(transfer.idle.get());
    return streamEnded();
}

/// The bytes that a transfer moved, once it is no longer pending.
Result<std::size_t> collect(const PipeEnd& end, Transfer& transfer) {
    DWORD moved = 0;
    if (!transfer.pending)
        return std::size_t{0};
    const bool done = ::GetOverlappedResult(end.pipe.get(), &transfer.overlapped, &moved, FALSE) != 0;
    transfer.pending = !done && ::GetLastError() == ERROR_IO_INCOMPLETE;
    if (!done && !transfer.pending)
        return streamEnded();
    return std::size_t(done ? moved : 0);
}

} // namespace

struct Wakeup::Native {
    UniqueHandle event = makeBell();
};

Wakeup::Wakeup() : native_(std::make_unique<Native>()) {}
Wakeup::~Wakeup() = default;

void Wakeup::signal() const {
    ::SetEvent(native_->event.get());
}

/// The system must have let go of the buffers before they are freed.
Channel::Native::~Native() {
    for (Transfer* transfer : {&incoming, &outgoing}) {
        if (DWORD moved = 0; transfer->pending) {
            ::CancelIoEx(end->pipe.get(), &transfer->overlapped);
            ::GetOverlappedResult(end->pipe.get(), &transfer->overlapped, &moved, TRUE);
        }
    }
}

Channel::Channel(std::unique_ptr<Native> native) : native_(std::move(native)) {
    native_->incoming.bytes.resize(transferBytes);
}

Channel::Channel(Channel&& other) noexcept = default;
Channel::~Channel() = default;

Result<std::size_t> Channel::read(std::span<char> buffer) {
    const auto usable = isUsable(*native_->end);
    LATSCOPE_TRY(usable);
    Transfer& incoming = native_->incoming;
    if (*usable && native_->unread.empty()) {
        if (!incoming.pending)
            LATSCOPE_TRY(noteStart(incoming, ::ReadFile(native_->end->pipe.get(), incoming.bytes.data(),
                                                        DWORD(incoming.bytes.size()), nullptr, &incoming.overlapped)));
        const auto arrived = collect(*native_->end, incoming);
        LATSCOPE_TRY(arrived);
        native_->unread = {incoming.bytes.data(), *arrived};
    }
    const std::size_t count = native_->unread.copy(buffer.data(), buffer.size());
    native_->unread.remove_prefix(count);
    return count;
}

Result<std::size_t> Channel::write(std::string_view bytes) {
    const auto usable = isUsable(*native_->end);
    LATSCOPE_TRY(usable);
    Transfer& outgoing = native_->outgoing;
    LATSCOPE_TRY(collect(*native_->end, outgoing));
    if (!*usable || outgoing.pending)
        return std::size_t{0};
    outgoing.bytes = bytes.substr(0, transferBytes);
    LATSCOPE_TRY(noteStart(outgoing, ::WriteFile(native_->end->pipe.get(), outgoing.bytes.data(),
                                                 DWORD(outgoing.bytes.size()), nullptr, &outgoing.overlapped)));
    return outgoing.bytes.size();
}

/// With no read pending its event is signalled, so the caller comes back at once and starts one.
bool Channel::wait(std::span<const Interest> interests, SteadyClock::time_point deadline, const Wakeup* wakeup) {
    std::vector<HANDLE> watched;
    if (wakeup != nullptr)
        watched.push_back(wakeup->native_->event.get());
    for (const Interest& interest : interests) {
        const Native& native = *interest.channel->native_;
        const bool connected = native.end->connected;
        watched.push_back(connected ? native.incoming.idle.get() : native.end->settled.get());
        if (connected && interest.writing)
            watched.push_back(native.outgoing.idle.get());
    }
    return waitForAny(watched, deadline).has_value();
}

} // namespace latscope
