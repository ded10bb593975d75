#pragma once

// The named pipe between a front end and a helper, which UAC would not pass a handle to.

#include "core/base/ids.h"
#include "core/wire/channel_windows.h"

namespace latscope {

/// The front end's side.
class PipeServer {
public:
    /// The only instance of a pipe with a random name, open to this user and to administrators on this machine. The
    /// helper needs the second where another account's password elevated it.
    static Result<PipeServer> create();

    /// The random part of the name: 32 hexadecimal digits.
    [[nodiscard]] const std::string& token() const { return token_; }

    /// It may be made at once, and moves nothing until the pipe's end has settled.
    [[nodiscard]] Channel channel() const;

    /// Blocks until that very process has connected, sending any other away. False if it has ended, or `cancel` was
    /// signalled, before that.
    [[nodiscard]] bool awaitPeer(HANDLE process, HANDLE cancel) const;

    void settle(bool withPeer) const { end_->settle(withPeer); }

private:
    std::string token_;
    std::shared_ptr<PipeEnd> end_ = std::make_shared<PipeEnd>();
};

std::wstring pipeName(std::string_view token);

/// The helper's side. Refuses a token that is not one, and a pipe that another process serves.
Result<Channel> connectToPipe(std::string_view token, ProcessId server);

} // namespace latscope
