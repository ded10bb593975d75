#include "core/wire/channel_linux.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace latscope {
namespace {

Result<std::size_t> bytesMoved(ssize_t count) {
    if (count > 0)
        return std::size_t(count);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return std::size_t{0};
    if (count == 0 || errno == ECONNRESET)
        errno = EPIPE;
    return systemFailure("the connection ended");
}

} // namespace

struct Wakeup::Native {
    // Should this fail for want of descriptors, waits still end at their deadlines.
    UniqueFd event{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

Wakeup::Wakeup() : native_(std::make_unique<Native>()) {}
Wakeup::~Wakeup() = default;

void Wakeup::signal() const {
    const int interruptedErrno = errno;
    ::eventfd_write(native_->event.get(), 1);
    errno = interruptedErrno;
}

Channel::Channel(std::unique_ptr<Native> native) : native_(std::move(native)) {
    for (const UniqueFd* fd : {&native_->input, &native_->output})
        if (*fd)
            ::fcntl(fd->get(), F_SETFL, ::fcntl(fd->get(), F_GETFL) | O_NONBLOCK);
}

Channel::Channel(Channel&& other) noexcept = default;
Channel::~Channel() = default;

Result<std::size_t> Channel::read(std::span<char> buffer) {
    return bytesMoved(::read(native_->input.get(), buffer.data(), buffer.size()));
}

Result<std::size_t> Channel::write(std::string_view bytes) {
    return bytesMoved(native_->output ? ::write(native_->output.get(), bytes.data(), bytes.size())
                                      : ::send(native_->input.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

bool Channel::wait(std::span<const Interest> interests, SteadyClock::time_point deadline, const Wakeup* wakeup) {
    std::array<pollfd, 8> watched{};
    std::size_t count = 0;
    if (wakeup != nullptr)
        watched.at(count++) = {wakeup->native_->event.get(), POLLIN, 0};
    for (const Interest& interest : interests) {
        const Native& ends = *interest.channel->native_;
        watched.at(count++) = {ends.input.get(), POLLIN, 0};
        if (interest.writing)
            watched.at(count++) = {(ends.output ? ends.output : ends.input).get(), POLLOUT, 0};
    }
    const auto left = std::max(Duration(deadline - SteadyClock::now()), Duration{});
    const timespec timeout{left / 1s, (left % 1s).count()};
    const int ready = ::ppoll(watched.data(), count, &timeout, nullptr);
    if (eventfd_t signals = 0; wakeup != nullptr && watched[0].revents != 0)
        ::eventfd_read(watched[0].fd, &signals);
    return ready != 0;
}

} // namespace latscope
