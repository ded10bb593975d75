#include "core/wire/pipe_windows.h"

#include <sddl.h>

#include <array>
#include <random>

namespace latscope {
namespace {

constexpr std::size_t tokenDigits = 32;
constexpr DWORD pipeBufferBytes = 256 << 10;

std::string randomToken() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

Result<std::wstring> currentUserSid() {
    HANDLE opened = nullptr;
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &opened);
    const UniqueHandle token(opened);
    struct {
        TOKEN_USER user;
        std::array<std::byte, SECURITY_MAX_SID_SIZE> sid;
    } answer{};
    DWORD bytes = 0;
    wchar_t* text = nullptr;
    if (::GetTokenInformation(token.get(), TokenUser, &answer, sizeof answer, &bytes) == 0 ||
        ::ConvertSidToStringSidW(answer.user.User.Sid, &text) == 0)
        return systemFailure("cannot tell which user is running latscope");
    return std::wstring(LocalMemory<wchar_t>(text).get());
}

Result<LocalMemory<void>> userAndAdministrators() {
    const auto user = currentUserSid();
    LATSCOPE_TRY(user);
    const auto rules = L"D:P(A;;GRGW;;;" + *user + L")(A;;GRGW;;;BA)";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &descriptor, nullptr) ==
        0)
        return systemFailure("cannot set who may open the helper's pipe");
    return LocalMemory<void>(descriptor);
}

/// False if one of `reasonsToStop` came before any client.
bool awaitClient(HANDLE pipe, std::array<HANDLE, 2> reasonsToStop) {
    const auto done = makeLatch();
    OVERLAPPED connecting{.hEvent = done.get()};
    const DWORD outcome = ::ConnectNamedPipe(pipe, &connecting) != 0 ? ERROR_PIPE_CONNECTED : ::GetLastError();
    // ERROR_NO_DATA is a client that has come and gone.
    if (outcome != ERROR_IO_PENDING)
        return outcome == ERROR_PIPE_CONNECTED || outcome == ERROR_NO_DATA;
    const std::array events{done.get(), reasonsToStop[0], reasonsToStop[1]};
    ::WaitForMultipleObjects(DWORD(events.size()), events.data(), FALSE, INFINITE);
    ::CancelIoEx(pipe, &connecting);
    DWORD unused = 0;
    return ::GetOverlappedResult(pipe, &connecting, &unused, TRUE) != 0;
}

} // namespace

std::wstring pipeName(std::string_view token) {
    return LR"(\\.\pipe\latscope-)" + toWide(token);
}

Result<PipeServer> PipeServer::create() {
    const auto access = userAndAdministrators();
    LATSCOPE_TRY(access);
    SECURITY_ATTRIBUTES security{sizeof security, access->get(), FALSE};
    PipeServer server;
    server.token_ = randomToken();
    const auto name = pipeName(server.token_);
    server.end_->pipe = UniqueHandle(::CreateNamedPipeW(
        name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE | FILE_FLAG_OVERLAPPED,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, pipeBufferBytes, pipeBufferBytes, 0, &security));
    if (!server.end_->pipe)
        return systemFailure("cannot create the helper's pipe");
    return server;
}

Channel PipeServer::channel() const {
    return Channel(std::make_unique<Channel::Native>(end_));
}

bool PipeServer::awaitPeer(HANDLE process, HANDLE cancel) const {
    HANDLE pipe = end_->pipe.get();
    while (!isSignalled(cancel) && awaitClient(pipe, {process, cancel})) {
        // The handle keeps the id from being given to another process.
        if (ULONG client = 0; ::GetNamedPipeClientProcessId(pipe, &client) != 0 && client == ::GetProcessId(process))
            return true;
        ::DisconnectNamedPipe(pipe);
    }
    return false;
}

Result<Channel> connectToPipe(std::string_view token, ProcessId server) {
    constexpr DWORD patienceMs = 5000;
    if (token.size() != tokenDigits || token.find_first_not_of("0123456789abcdef") != std::string_view::npos)
        return usageFailure("that is not the name of a front end's pipe");
    const auto name = pipeName(token);
    auto end = std::make_shared<PipeEnd>();
    // Anonymous, or the unelevated front end could act with the helper's token.
    do
        end->pipe =
            UniqueHandle(::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                                       FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr));
    while (!end->pipe && ::GetLastError() == ERROR_PIPE_BUSY && ::WaitNamedPipeW(name.c_str(), patienceMs) != 0);
    if (!end->pipe)
        return systemFailure("cannot open the front end's pipe");
    if (ULONG actual = 0; ::GetNamedPipeServerProcessId(end->pipe.get(), &actual) == 0 || actual != raw(server))
        return failure("the pipe does not belong to process {}", raw(server));
    end->settle(true);
    return Channel(std::make_unique<Channel::Native>(std::move(end)));
}

} // namespace latscope
