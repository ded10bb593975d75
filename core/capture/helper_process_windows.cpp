#include "core/capture/helper_process_windows.h"

#include "core/base/files.h"
#include "core/wire/pipe_windows.h"

#include <objbase.h>
#include <shellapi.h>

#include <mutex>
#include <thread>

namespace latscope {
namespace {

/// Enough for a helper to stop its trace.
constexpr DWORD exitPatienceMs = 5000;

/// Shared with the launching thread, which nobody waits for, since a UAC prompt cannot be withdrawn.
struct LaunchState {
    UniqueHandle abandoned = makeLatch();
    std::mutex mutex;
    UniqueHandle process;
    std::optional<Error> failure;

    HANDLE startedProcess() {
        const std::scoped_lock lock(mutex);
        return process.get();
    }
};

void startAndAdmit(const std::shared_ptr<LaunchState>& state, const StartProgram& start, const PipeServer& pipe) {
    auto process = start(toWide(helperPath()), toWide(fmt::format("{} {}", pipe.token(), ::GetCurrentProcessId())));
    {
        const std::scoped_lock lock(state->mutex);
        if (process)
            state->process = std::move(*process);
        else
            state->failure = process.error();
    }
    pipe.settle(process && pipe.awaitPeer(state->startedProcess(), state->abandoned.get()));
}

Notice explainLaunch(const Error& error) {
    switch (error.code.value()) {
    case ERROR_CANCELLED: return {Notice::Kind::Dismissed, "the administrator prompt was declined"};
    case ERROR_ACCESS_DISABLED_BY_POLICY: return {Notice::Kind::Denied, error.message + "; ask an administrator"};
    case ERROR_FILE_NOT_FOUND: return {.message = error.message + "; unpack the whole zip into one folder"};
    default: return {.message = error.message};
    }
}

class PipedHelper final : public HelperProcess {
public:
    PipedHelper(StartProgram start, PipeServer pipe) : connection_(std::in_place, pipe.channel(), maxFrameFromHelper) {
        std::thread(startAndAdmit, state_, std::move(start), std::move(pipe)).detach();
    }

    /// Closing the pipe ends a helper. It is never terminated, as that would leave its trace running.
    ~PipedHelper() override {
        ::SetEvent(state_->abandoned.get());
        connection_.reset();
        if (HANDLE process = state_->startedProcess())
            ::WaitForSingleObject(process, exitPatienceMs);
    }

    Connection& connection() override { return connection_.value(); }

    Notice explainEnd() override {
        const std::scoped_lock lock(state_->mutex);
        if (state_->failure)
            return explainLaunch(*state_->failure);
        DWORD status = 0;
        if (::WaitForSingleObject(state_->process.get(), exitPatienceMs) != WAIT_OBJECT_0 ||
            ::GetExitCodeProcess(state_->process.get(), &status) == 0)
            return {.message = "the helper closed its pipe"};
        // Crashes are known by their hexadecimal codes.
        return {.message = status > 255 ? fmt::format("the helper was ended by error {:#x}", status)
                                        : fmt::format("the helper exited with status {}", status)};
    }

private:
    std::shared_ptr<LaunchState> state_ = std::make_shared<LaunchState>();
    std::optional<Connection> connection_;
};

} // namespace

Result<UniqueHandle> startDirectly(const std::wstring& path, const std::wstring& arguments) {
    auto commandLine = L'"' + path + L"\" " + arguments;
    STARTUPINFOW startup{.cb = sizeof startup};
    PROCESS_INFORMATION started{};
    // With no console it gets no Ctrl+C, which is for the front end to act on.
    if (::CreateProcessW(path.c_str(), commandLine.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr, nullptr,
                         &startup, &started) == 0) {
        const DWORD error = ::GetLastError();
        return windowsFailure("cannot start " + toUtf8(path), error);
    }
    ::CloseHandle(started.hThread);
    return UniqueHandle(started.hProcess);
}

Result<UniqueHandle> startThroughUac(const std::wstring& path, const std::wstring& arguments) {
    const HRESULT com = ::CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    // Without an owner in the foreground, the prompt only blinks in the taskbar.
    SHELLEXECUTEINFOW request{.cbSize = sizeof request,
                              .fMask = SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                              .hwnd = ::GetForegroundWindow(),
                              .lpVerb = L"runas",
                              .lpFile = path.c_str(),
                              .lpParameters = arguments.c_str(),
                              .nShow = SW_HIDE};
    const DWORD error = ::ShellExecuteExW(&request) != 0 ? ERROR_SUCCESS : ::GetLastError();
    if (SUCCEEDED(com))
        ::CoUninitialize();
    if (error != ERROR_SUCCESS || request.hProcess == nullptr)
        return windowsFailure("cannot start " + toUtf8(path) + " as administrator", error);
    return UniqueHandle(request.hProcess);
}

Result<std::unique_ptr<HelperProcess>> launchHelperWith(StartProgram start) {
    auto pipe = PipeServer::create();
    LATSCOPE_TRY(pipe);
    return std::make_unique<PipedHelper>(std::move(start), std::move(*pipe));
}

Result<std::unique_ptr<HelperProcess>> HelperProcess::launch(const HelperLaunch& how) {
    if (!how.host.empty())
        return usageFailure("--ssh is not on Windows yet; run 'latscope-cli record' on {}, and open the file here",
                            how.host);
    return launchHelperWith(how.elevated ? startThroughUac : startDirectly);
}

bool isPrivileged() {
    return isElevated();
}

std::string helperPath() {
    constexpr std::size_t longestPath = 32768;
    std::wstring program(longestPath, L'\0');
    program.resize(::GetModuleFileNameW(nullptr, program.data(), DWORD(program.size())));
    return toText(Path(program).replace_filename("latscope-helper.exe"));
}

} // namespace latscope
