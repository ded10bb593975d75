#include "core/sandbox/sandbox_linux.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <grp.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <memory>

namespace latscope {
namespace {

struct CapabilityDeleter {
    void operator()(cap_t set) const { cap_free(set); }
};
using Capabilities = std::unique_ptr<std::remove_pointer_t<cap_t>, CapabilityDeleter>;

bool isPermitted(cap_value_t capability) {
    const Capabilities held(cap_get_proc());
    cap_flag_value_t value = CAP_CLEAR;
    return held && cap_get_flag(held.get(), capability, CAP_PERMITTED, &value) == 0 && value == CAP_SET;
}

/// Debian's and Ubuntu's paranoid levels above 2 ask for CAP_SYS_ADMIN, as kernels before 5.8 do at any level.
std::optional<cap_value_t> capabilityForPerf() {
    const bool perfmonSuffices = readNumberFile("/proc/sys/kernel/perf_event_paranoid").value_or(0) <= 2;
    for (const cap_value_t capability : {perfmonSuffices ? CAP_PERFMON : CAP_SYS_ADMIN, CAP_SYS_ADMIN, CAP_PERFMON})
        if (isPermitted(capability))
            return capability;
    return std::nullopt;
}

Result<void> keepOnly(std::optional<cap_value_t> capability) {
    const Capabilities kept(cap_init());
    if (kept && capability)
        for (const cap_flag_t flag : {CAP_PERMITTED, CAP_EFFECTIVE})
            cap_set_flag(kept.get(), flag, 1, &*capability, CAP_SET);
    if (!kept || cap_set_proc(kept.get()) != 0)
        return systemFailure("cannot give up capabilities");
    return {};
}

/// A large server needs thousands of descriptors. Only root may raise the hard limit.
void raiseDescriptorLimit() {
    constexpr rlim_t plenty = 1 << 20;
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{std::max(limit.rlim_max, plenty), std::max(limit.rlim_max, plenty)};
    limit.rlim_cur = limit.rlim_max;
    if (::setrlimit(RLIMIT_NOFILE, &raised) != 0)
        ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// Whoever made the socket on our standard input, as the kernel tells it.
std::optional<ucred> socketMaker() {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(STDIN_FILENO, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? std::optional(peer) : std::nullopt;
}

Result<void> becomeUser(const ucred& peer) {
    if (::prctl(PR_SET_KEEPCAPS, 1) != 0 || ::setgroups(0, nullptr) != 0 ||
        ::setresgid(peer.gid, peer.gid, peer.gid) != 0 || ::setresuid(peer.uid, peer.uid, peer.uid) != 0 ||
        ::prctl(PR_SET_KEEPCAPS, 0) != 0)
        return systemFailure("cannot become the calling user");
    return {};
}

/// The user for whom pkexec or sudo started us as root, if either did.
Result<std::optional<ucred>> caller() {
    const auto number = [](const char* name) {
        const char* text = ::geteuid() == 0 ? std::getenv(name) : nullptr;
        return text != nullptr ? parseUnsigned(text) : std::nullopt;
    };
    if (const auto uid = number("PKEXEC_UID")) {
        const auto peer = socketMaker();
        if (!peer || peer->uid != uid)
            return failure("under pkexec, its input must be a socket made by the user who was authorised");
        return peer;
    }
    if (const auto uid = number("SUDO_UID"))
        return ucred{0, uid_t(*uid), gid_t(number("SUDO_GID").value_or(*uid))};
    return std::nullopt;
}

} // namespace

Result<void> confineHelper() {
    raiseDescriptorLimit();
    const auto capability = capabilityForPerf();
    const auto user = caller();
    LATSCOPE_TRY(user);
    if (*user)
        LATSCOPE_TRY(becomeUser(**user));
    LATSCOPE_TRY(keepOnly(capability));
    if (::prctl(PR_SET_DUMPABLE, 0) != 0 || ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return systemFailure("cannot lock down the helper");

    // Without seccomp, as under an emulator, go on only if we hold nothing that our caller does not.
    const auto restricted = restrictSystemCalls();
    return capability && ::getuid() != 0 ? restricted : Result<void>{};
}

Result<void> dropCapabilities() {
    return keepOnly(std::nullopt);
}

} // namespace latscope
