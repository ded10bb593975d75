#include "core/capture/helper.h"
#include "core/capture/helper_process_windows.h"
#include "core/wire/pipe_windows.h"
#include "tests/windows/check.h"

#include <aclapi.h>
#include <sddl.h>

#include <future>
#include <random>

namespace latscope::test {
namespace {

ProcessId ownId() {
    return ProcessId(::GetCurrentProcessId());
}

template <class Condition>
void exchangeUntil(Helper& helper, Condition condition) {
    const auto deadline = SteadyClock::now() + 2min;
    for (helper.exchange(); !condition(); helper.exchange()) {
        CHECK(!helper.ended() && SteadyClock::now() < deadline);
        Channel::wait(std::array{helper.interest()}, SteadyClock::now() + 1s);
    }
}

UniqueHandle duplicated(const UniqueHandle& handle) {
    HANDLE copy = nullptr;
    ::DuplicateHandle(::GetCurrentProcess(), handle.get(), ::GetCurrentProcess(), &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS);
    return UniqueHandle(copy);
}

/// Starts the helper as `start` does, and keeps a handle to it.
StartProgram keepingHandle(const StartProgram& start, UniqueHandle& kept) {
    return [start, &kept](const std::wstring& path, const std::wstring& arguments) {
        auto process = start(path, arguments);
        kept = duplicated(*process);
        return process;
    };
}

} // namespace

TEST(aPipeCarriesMoreThanItsBuffersAndNeverBlocks) {
    const auto server = succeeded(PipeServer::create());
    std::optional ours = server.channel();
    CHECK(succeeded(ours->write("too early")) == 0);
    auto theirs = succeeded(connectToPipe(server.token(), ownId()));
    CHECK(server.awaitPeer(::GetCurrentProcess(), makeLatch().get()));
    server.settle(true);

    std::mt19937 random(4);
    std::string sent(3 << 20, '\0');
    std::ranges::generate(sent, [&] { return char(random()); });
    std::string_view unsent = sent;
    while (const auto written = succeeded(ours->write(unsent)))
        unsent.remove_prefix(written);
    CHECK(!unsent.empty());

    std::string received;
    std::string chunk(100'000, '\0');
    while (received.size() < sent.size()) {
        CHECK(Channel::wait(std::array{Channel::Interest{&theirs}}, SteadyClock::now() + 1min));
        received.append(chunk, 0, succeeded(theirs.read({chunk.data(), 1 + random() % chunk.size()})));
        if (!unsent.empty())
            unsent.remove_prefix(succeeded(ours->write(unsent)));
    }
    CHECK(received == sent);

    CHECK(succeeded(theirs.read(chunk)) == 0);
    CHECK(!Channel::wait(std::array{Channel::Interest{&theirs}}, SteadyClock::now() + 5ms));
    const Wakeup wakeup;
    wakeup.signal();
    CHECK(Channel::wait(std::array{Channel::Interest{&theirs}}, SteadyClock::now() + 1min, &wakeup));
    CHECK(!Channel::wait({}, SteadyClock::now(), &wakeup));
}

TEST(aPipeHasARandomNameAndOneInstance) {
    const auto server = succeeded(PipeServer::create());
    CHECK(server.token().size() == 32 && server.token() != succeeded(PipeServer::create()).token());
    CHECK(!UniqueHandle(::CreateNamedPipeW(pipeName(server.token()).c_str(), PIPE_ACCESS_DUPLEX, PIPE_TYPE_BYTE,
                                           PIPE_UNLIMITED_INSTANCES, 0, 0, 0, nullptr)));
}

/// Wine keeps the list, though it does not enforce it.
TEST(aPipeListsOnlyTheUserAndAdministrators) {
    const auto server = succeeded(PipeServer::create());
    const UniqueHandle pipe(
        ::CreateFileW(pipeName(server.token()).c_str(), GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr));
    PACL list = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    CHECK(::GetSecurityInfo(pipe.get(), SE_KERNEL_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr, &list, nullptr,
                            &descriptor) == ERROR_SUCCESS);
    const LocalMemory<void> owner(descriptor);
    CHECK(list != nullptr && list->AceCount == 2);
    std::vector<std::string> allowed;
    for (DWORD i = 0; i < list->AceCount; ++i) {
        void* entry = nullptr;
        wchar_t* sid = nullptr;
        CHECK(::GetAce(list, i, &entry) &&
              ::ConvertSidToStringSidW(&static_cast<ACCESS_ALLOWED_ACE*>(entry)->SidStart, &sid));
        allowed.push_back(toUtf8(LocalMemory<wchar_t>(sid).get()));
    }
    CHECK(allowed[0].starts_with("S-1-5-21-") && allowed[1] == "S-1-5-32-544");
}

TEST(theHelperRefusesAnotherServerAndAnyOtherName) {
    const auto server = succeeded(PipeServer::create());
    CHECK(failsWith(connectToPipe(server.token(), ProcessId(raw(ownId()) + 4)), "does not belong to process"));
    CHECK(failsWith(connectToPipe("not-a-token", ownId()), "not the name"));
    CHECK(failsWith(connectToPipe(std::string(31, '0') + "\\", ownId()), "not the name"));
    CHECK(exitStatusOf(succeeded(startDirectly(toWide(helperPath()), L""))) == 2);
}

TEST(theFrontEndSendsAnyOtherProcessAway) {
    const auto server = succeeded(PipeServer::create());
    const auto cancel = makeLatch();
    auto admitted =
        std::async(std::launch::async, [&] { return server.awaitPeer(::GetCurrentProcess(), cancel.get()); });
    const auto stranger =
        startDirectly(toWide(thisProgram()), toWide(fmt::format("--knock {} {}", server.token(), raw(ownId()))));
    const DWORD status = exitStatusOf(*stranger);
    const bool stillWaiting = admitted.wait_for(0s) == std::future_status::timeout;
    const auto ours = connectToPipe(server.token(), ownId());
    if (!ours)
        ::SetEvent(cancel.get());
    CHECK(admitted.get() && status == 0 && stillWaiting);
}

/// Under Wine, "runas" starts it without a prompt.
TEST(aHelperSamplesAndEndsWithItsPipe) {
    for (const StartProgram start : {startDirectly, startThroughUac}) {
        UniqueHandle process;
        std::optional<Helper> helper(std::in_place, succeeded(launchHelperWith(keepingHandle(start, process))), false);
        helper->ask({.groups = {MetricGroup::Probe}});
        exchangeUntil(*helper, [&] { return helper->stream.plan != nullptr; });
        CHECK(helper->stream.plan->measures(Metric::ProbeLatency));
        helper->send(FrameType::Start);
        exchangeUntil(*helper, [&] { return helper->stream.samples.size() >= 3; });
        helper.reset();
        CHECK(exitStatusOf(process) == 0);
    }
}

TEST(aHelperThatDiesIsExplained) {
    UniqueHandle process;
    Helper helper(succeeded(launchHelperWith(keepingHandle(startDirectly, process))), false);
    exchangeUntil(helper, [&] { return helper.stream.greeted; });
    ::TerminateProcess(process.get(), 0xc0000005);
    exchangeUntil(helper, [&] { return helper.ended().has_value(); });
    CHECK(helper.ended()->message == "the helper was ended by error 0xc0000005");
}

/// A capture goes on with the probe after this notice, as it does after polkit's.
TEST(aPromptBlocksNothingAndItsRefusalIsANotice) {
    const auto answered = std::make_shared<UniqueHandle>(makeLatch());
    const auto prompt = [answered](const std::wstring&, const std::wstring&) -> Result<UniqueHandle> {
        ::WaitForSingleObject(answered->get(), INFINITE);
        return windowsFailure("cannot start", ERROR_CANCELLED);
    };
    succeeded(launchHelperWith(prompt)).reset();
    Helper helper(succeeded(launchHelperWith(prompt)), true);
    helper.exchange();
    CHECK(!helper.ended() && !helper.stream.greeted);
    ::SetEvent(answered->get());
    exchangeUntil(helper, [&] { return helper.ended().has_value(); });
    CHECK(helper.ended()->kind == Notice::Kind::Dismissed);
}

} // namespace latscope::test
