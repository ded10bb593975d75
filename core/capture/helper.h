#pragma once

#include "core/capture/helper_process.h"
#include "core/capture/helper_stream.h"

namespace latscope {

/// A helper as its front end sees it.
class Helper {
public:
    static Result<std::unique_ptr<Helper>> launch(const HelperLaunch& how);
    Helper(std::unique_ptr<HelperProcess> process, bool elevated) : process_(std::move(process)), elevated_(elevated) {}

    /// A failure to send shows as the end of the connection in exchange().
    void send(FrameType type, std::string_view payload = {});
    void ask(const Request& request);

    /// Sends what is queued and takes in what has come, a bounded amount at a time.
    void exchange();

    [[nodiscard]] Channel::Interest interest() { return process_->connection().interest(); }
    /// Whether exchange() stopped early, with frames perhaps still buffered.
    [[nodiscard]] bool hasMore() const { return hasMore_; }
    [[nodiscard]] bool elevated() const { return elevated_; }
    /// Why the helper is no longer there, once it is not.
    [[nodiscard]] const std::optional<Notice>& ended() const { return ended_; }

    HelperStream stream;

private:
    std::unique_ptr<HelperProcess> process_;
    bool elevated_;
    bool hasMore_ = false;
    std::optional<Notice> ended_;
};

} // namespace latscope
