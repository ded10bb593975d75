#include "core/capture/helper.h"

namespace latscope {

Result<std::unique_ptr<Helper>> Helper::launch(const HelperLaunch& how) {
    auto process = HelperProcess::launch(how);
    LATSCOPE_TRY(process);
    return std::make_unique<Helper>(std::move(*process), how.elevated);
}

void Helper::send(FrameType type, std::string_view payload) {
    process_->connection().queue(type, payload);
    std::ignore = process_->connection().flush();
}

void Helper::ask(const Request& request) {
    stream.expectPlan();
    send(FrameType::Request, encodeRequest(request));
}

void Helper::exchange() {
    constexpr std::size_t mostBytesAtOnce = 256 << 10;
    constexpr std::size_t leastFrameCost = 256;
    Connection& connection = process_->connection();
    std::ignore = connection.flush();
    hasMore_ = false;
    for (std::size_t taken = 0; !ended_ && !hasMore_; hasMore_ = taken >= mostBytesAtOnce) {
        const auto frame = connection.receive();
        if (frame && !*frame)
            return;
        const auto accepted = frame ? stream.accept(**frame) : frame.error();
        if (accepted)
            taken += std::max((*frame)->payload.size(), leastFrameCost);
        else if (accepted.error().code == std::errc::broken_pipe)
            ended_ = process_->explainEnd();
        else
            ended_ = {.message = "the helper cannot be understood: " + accepted.error().message};
    }
}

} // namespace latscope
