#include "core/etw/trace_host_windows.h"

#include "core/base/win32_windows.h"

namespace latscope::etw {

Result<void> keepOnlyProfilingPrivilege() {
    HANDLE opened = nullptr;
    ::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY | TOKEN_ADJUST_PRIVILEGES, &opened);
    const UniqueHandle token(opened);
    std::array<DWORD, 1024> storage{};
    DWORD bytes = 0;
    LUID profiling{};
    LUID traversal{}; // every account has it, and paths cannot be opened without it
    if (::GetTokenInformation(token.get(), TokenPrivileges, storage.data(), sizeof storage, &bytes) == 0 ||
        ::LookupPrivilegeValueW(nullptr, L"SeSystemProfilePrivilege", &profiling) == 0 ||
        ::LookupPrivilegeValueW(nullptr, L"SeChangeNotifyPrivilege", &traversal) == 0)
        return systemFailure("cannot read the helper's privileges");

    auto* privileges = reinterpret_cast<TOKEN_PRIVILEGES*>(storage.data());
    for (LUID_AND_ATTRIBUTES& held : std::span(&privileges->Privileges[0], privileges->PrivilegeCount)) {
        const auto is = [&](LUID other) {
            return held.Luid.LowPart == other.LowPart && held.Luid.HighPart == other.HighPart;
        };
        held.Attributes = is(profiling) || is(traversal) ? SE_PRIVILEGE_ENABLED : SE_PRIVILEGE_REMOVED;
    }
    if (::AdjustTokenPrivileges(token.get(), FALSE, privileges, 0, nullptr, nullptr) == 0)
        return systemFailure("cannot give up the helper's privileges");
    return {};
}

} // namespace latscope::etw
