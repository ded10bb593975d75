#include "core/doctor/evidence.h"

#include "core/base/text.h"
#include "core/base/unique_fd_linux.h"
#include "core/doctor/processor.h"

#include <linux/capability.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <charconv>
#include <cstdlib>

namespace latscope {
namespace {

std::string textAt(const Path& path) {
    return readSmallFile(path).value_or("");
}

bool isPresent(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

/// The value of a "Name: value" line of /proc/PID/status.
std::string_view statusField(std::string_view status, std::string_view name) {
    for (const auto line : split(status, "\n"))
        if (line.starts_with(name))
            return trim(line.substr(name.size()));
    return {};
}

void readPlatform(Evidence& evidence, const Path& root) {
    const auto dmi = root / "sys/class/dmi/id";
    evidence.dmiVendor = textAt(dmi / "sys_vendor");
    evidence.dmiProduct = textAt(dmi / "product_name");
    evidence.biosVersion = textAt(dmi / "bios_version");
    evidence.azureAssetTag = textAt(dmi / "chassis_asset_tag") == "7783-7084-3265-9085-8269-3286-77";
    evidence.xenGuest = textAt(root / "sys/hypervisor/type") == "xen";
    if (evidence.live && std::getenv("KUBERNETES_SERVICE_HOST") != nullptr)
        evidence.container = Container::Kubernetes;
    else if (isPresent(root / "run/.containerenv"))
        evidence.container = Container::Podman;
    else if (isPresent(root / ".dockerenv"))
        evidence.container = Container::Docker;
}

void readKernel(Evidence& evidence, const Path& root) {
    const auto level = textAt(root / "proc/sys/kernel/perf_event_paranoid");
    if (int value = 0; std::from_chars(level.data(), level.data() + level.size(), value).ec == std::errc{})
        evidence.paranoid = value;

    const auto modes = textAt(root / "sys/kernel/security/lockdown");
    for (const auto mode : split(modes, " "))
        if (mode.size() > 2 && mode.starts_with('[') && mode != "[none]")
            evidence.lockdown = mode.substr(1, mode.size() - 2);

    evidence.smtControl = textAt(root / "sys/devices/system/cpu/smt/control");
    // A built-in driver appears under /sys/module only if it has parameters.
    const auto release = toPath(textAt(root / "proc/sys/kernel/osrelease")).filename();
    const auto builtIn = textAt(root / "lib/modules" / release / "modules.builtin");
    const bool intel = textAt(root / "sys/devices/system/cpu/modalias").starts_with("cpu:type:x86,ven0000");
    evidence.uncoreDriverLoaded = isPresent(root / "sys/module/intel_uncore") ||
                                  isPresent(root / "sys/module/amd_uncore") ||
                                  builtIn.find(intel ? "/intel-uncore.ko" : "/amd-uncore.ko") != std::string::npos;
}

void readOwnRights(Evidence& evidence, const Path& root) {
    constexpr int capPerfmon = 38; // newer than the oldest kernel headers that we build with
    const auto status = textAt(root / "proc/self/status");
    const auto mask = [&](std::string_view name) {
        return parseUnsigned(fmt::format("0x{}", statusField(status, name)));
    };
    const std::bitset<64> effective(mask("CapEff:").value_or(0));
    const std::bitset<64> bounding(mask("CapBnd:").value_or(~0ULL));
    evidence.capPerfmon = effective[capPerfmon];
    evidence.capSysAdmin = effective[CAP_SYS_ADMIN];
    evidence.mayGainPerfmon = bounding[capPerfmon];
    evidence.mayGainSysAdmin = bounding[CAP_SYS_ADMIN];
    evidence.seccompFilter = statusField(status, "Seccomp:") == "2";

    const auto users = textAt(root / "proc/self/uid_map");
    evidence.userNamespace = !users.empty() && !users.ends_with(" 4294967295");

    if (textAt(root / "sys/fs/selinux/enforce") == "1")
        evidence.securityModule = "SELinux";
    else if (textAt(root / "proc/self/attr/current").ends_with("(enforce)"))
        evidence.securityModule = "AppArmor";
}

OpenAnswer tryToOpen(std::uint32_t type, std::uint64_t config, pid_t process, int cpu) {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = type;
    event.config = config;
    event.disabled = event.exclude_kernel = event.exclude_hv = 1;
    const UniqueFd opened(int(::syscall(SYS_perf_event_open, &event, process, cpu, -1, PERF_FLAG_FD_CLOEXEC)));
    switch (opened ? 0 : errno) {
    case 0: return OpenAnswer::Opened;
    case EACCES: return OpenAnswer::Eacces;
    case EPERM: return OpenAnswer::Eperm;
    case ENOENT: return OpenAnswer::Enoent;
    case ENODEV: return OpenAnswer::Enodev;
    case ENOSYS: return OpenAnswer::Enosys;
    case EBUSY: return OpenAnswer::Ebusy;
    default: return OpenAnswer::Other;
    }
}

/// Looks at the first descriptors only, since a server may hold millions. Each one is taken from `budget`.
bool holdsPerfEvents(const Path& process, int& budget) {
    const int stopAt = std::max(0, budget - 256);
    std::error_code error;
    for (std::filesystem::directory_iterator entry(process / "fd", error), end;
         !error && entry != end && budget > stopAt; entry.increment(error), --budget)
        if (std::error_code closed; std::filesystem::read_symlink(*entry, closed) == "anon_inode:[perf_event]")
            return true;
    return false;
}

bool writesRegisters(std::string_view program) {
    const std::array tools{"pcm", "likwid-perfctr", "likwid-accessD", "vtune", "amplxe-runss", "emon", "AMDuProfPcm"};
    return program.starts_with("pcm-") || std::ranges::count(tools, program) != 0;
}

void findCompetitors(Evidence& evidence, const Path& root) {
    const auto self = evidence.live ? std::to_string(::getpid()) : "none";
    std::set<std::string> users;
    std::set<std::string> tools;
    int budget = 10'000;
    for (const auto& id : listDirectory(root / "proc")) {
        if (!parseUnsigned(id) || id == self)
            continue;
        const auto process = root / "proc" / id;
        const auto program = textAt(process / "comm");
        if (writesRegisters(program))
            tools.insert(program);
        else if (holdsPerfEvents(process, budget) && statusField(textAt(process / "status"), "PPid:") != self)
            users.insert(program);
    }
    evidence.perfUsers.assign(users.begin(), users.end());
    evidence.registerTools.assign(tools.begin(), tools.end());
}

} // namespace

Evidence gatherEvidence(const Path& sysroot) {
    const Path root = sysroot.empty() ? "/" : sysroot;
    Evidence evidence{.live = sysroot.empty(), .inventory = discoverPmus(sysroot)};
    readPlatform(evidence, root);
    readKernel(evidence, root);
    readOwnRights(evidence, root);
    if (evidence.listsCorePmu())
        findCompetitors(evidence, root);
    if (!evidence.live)
        return evidence;

    askProcessor(evidence);
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0)
        evidence.descriptorLimit = limit.rlim_max;
    evidence.threadOpen = tryToOpen(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, 0, -1);
    evidence.cpuOpen = tryToOpen(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, -1, std::max(0, ::sched_getcpu()));
    evidence.cyclesOpen = tryToOpen(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 0, -1);
    return evidence;
}

} // namespace latscope
