#include "core/sandbox/sandbox_linux.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <vector>

namespace latscope {
namespace {

struct AllowedCall {
    int number;
    std::optional<scmp_arg_cmp> only;
};

constexpr scmp_arg_cmp masked(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

constexpr scmp_arg_cmp equal(unsigned argument, scmp_datum_t value) {
    return {argument, SCMP_CMP_EQ, value, 0};
}

std::vector<AllowedCall> allowedCalls() {
    std::vector<AllowedCall> calls{
        {SCMP_SYS(openat), masked(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY)},
        {SCMP_SYS(mmap), masked(2, PROT_EXEC, 0)},
        {SCMP_SYS(mprotect), masked(2, PROT_EXEC, 0)},
        {SCMP_SYS(madvise), equal(2, MADV_HUGEPAGE)},
        {SCMP_SYS(madvise), equal(2, MADV_DONTNEED)},
        {SCMP_SYS(clone),
         masked(0, CLONE_THREAD | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWCGROUP,
                CLONE_THREAD)},
        {SCMP_SYS(ioctl), equal(1, PERF_EVENT_IOC_ENABLE)},
        {SCMP_SYS(sched_setaffinity), equal(0, 0)},
        {SCMP_SYS(prlimit64), equal(2, 0)},
        {SCMP_SYS(tgkill), equal(0, scmp_datum_t(::getpid()))},
    };
    // clang-format off
    for (const int number : {
             SCMP_SYS(perf_event_open), SCMP_SYS(capset), SCMP_SYS(capget),
             SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(ppoll), SCMP_SYS(close), SCMP_SYS(lseek),
             SCMP_SYS(fcntl), SCMP_SYS(getdents64), SCMP_SYS(fstat), SCMP_SYS(newfstatat), SCMP_SYS(statx),
             SCMP_SYS(access), SCMP_SYS(faccessat), SCMP_SYS(readlink), SCMP_SYS(readlinkat),
             SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mbind), SCMP_SYS(get_mempolicy),
             SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(sched_getaffinity),
             SCMP_SYS(sched_yield), SCMP_SYS(getcpu), SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep),
             SCMP_SYS(nanosleep), SCMP_SYS(restart_syscall), SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
             SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(getuid),
             SCMP_SYS(geteuid), SCMP_SYS(uname), SCMP_SYS(sysinfo), SCMP_SYS(getrandom), SCMP_SYS(exit),
             SCMP_SYS(exit_group)})
        calls.push_back({number});
    // clang-format on
    // A sanitizer tests whether memory is readable by writing it to a pipe.
    if constexpr (LATSCOPE_SANITIZED)
        calls.insert(calls.end(), {{SCMP_SYS(pipe)}, {SCMP_SYS(pipe2)}});
    return calls;
}

} // namespace

Result<void> restrictSystemCalls() {
    // "No such call" is the answer on which the C library falls back to an older one, as from clone3 to clone.
    const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release);
    int status = filter ? 0 : -ENOMEM;
    for (const AllowedCall& call : allowedCalls())
        if (status == 0)
            status = seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call.number, call.only ? 1 : 0,
                                            call.only ? &*call.only : nullptr);
    if (status == 0)
        status = seccomp_load(filter.get());
    errno = -status;
    if (status != 0)
        return systemFailure("cannot restrict the helper's system calls");
    return {};
}

} // namespace latscope
