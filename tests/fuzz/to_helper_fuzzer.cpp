// Whatever a front end sends, the helper answers or refuses it, and ends when the stream does.

#include "core/collect/service.h"
#include "core/wire/channel_linux.h"

#include <sys/socket.h>

using namespace latscope;

namespace {

class EmptySampler final : public Sampler {
public:
    explicit EmptySampler(const Request& request) : plan_{.request = request} {}
    [[nodiscard]] const Plan& plan() const override { return plan_; }
    void read(std::span<std::uint64_t>) override {}
    bool outdated() override { return false; }
    Result<void> replan() override { return {}; }

private:
    Plan plan_;
};

Result<std::unique_ptr<Sampler>> openEmptySampler(const Request& request) {
    if (request.interval < shortestInterval || (!request.cpus.empty() && raw(*request.cpus.rbegin()) >= maxCpus))
        std::abort();
    return std::make_unique<EmptySampler>(request);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::array ends{-1, -1};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
        std::abort();
    const UniqueFd frontEnd(ends[0]);
    ::send(frontEnd.get(), data, size, MSG_DONTWAIT);
    ::shutdown(frontEnd.get(), SHUT_WR);

    auto helperEnd = std::make_unique<Channel::Native>();
    helperEnd->input = UniqueFd(ends[1]);
    Connection connection(Channel(std::move(helperEnd)), maxFrameToHelper);
    std::ignore = serve(connection, openEmptySampler);
    return 0;
}
