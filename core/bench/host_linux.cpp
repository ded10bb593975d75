#include "core/bench/host.h"

#include "core/base/cpu_time.h"
#include "core/base/text.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>

namespace latscope::bench {
namespace {

/// The number after `key` in a file such as /proc/meminfo.
std::optional<std::uint64_t> numberAfter(const Path& file, std::string_view key) {
    const auto text = readSmallFile(file).value_or("");
    const auto words = split(text, " \t\n");
    const auto found = std::ranges::find(words, key);
    return words.end() - found < 2 ? std::nullopt : parseUnsigned(found[1]);
}

class LeastRoom {
public:
    void add(std::optional<std::uint64_t> limit, std::uint64_t used) {
        if (limit)
            least_ = std::min(least_.value_or(UINT64_MAX), *limit - std::min(*limit, used));
    }

    /// A group's usage includes files that the kernel would drop at once.
    void addGroup(const Path& group, const char* limit, const char* usage, const char* idleFiles) {
        const auto used = readNumberFile(group / usage).value_or(0);
        add(readNumberFile(group / limit),
            used - std::min(used, numberAfter(group / "memory.stat", idleFiles).value_or(0)));
    }

    [[nodiscard]] std::optional<std::uint64_t> bytes() const { return least_; }

private:
    std::optional<std::uint64_t> least_;
};

/// `membership` is a line of /proc/self/cgroup. Every group above ours limits us too.
void addControlGroups(LeastRoom& room, const Path& mount, std::string_view membership) {
    const bool unified = membership.starts_with("0::");
    if (!unified && membership.find(":memory:") == std::string_view::npos)
        return;
    const Path ours = toPath(membership.substr(std::min(membership.find('/'), membership.size()))).relative_path();
    for (Path group = ours;; group = group.parent_path()) {
        if (unified)
            for (const char* limit : {"memory.max", "memory.high"})
                room.addGroup(mount / group, limit, "memory.current", "inactive_file");
        else
            room.addGroup(mount / "memory" / group, "memory.limit_in_bytes", "memory.usage_in_bytes",
                          "total_inactive_file");
        if (group.empty())
            return;
    }
}

} // namespace

std::string hostIdentity() {
    // Clones of one disk image often share the id, and many hosts are called localhost.
    return readSmallFile("/etc/machine-id").value_or("") + readSmallFile("/proc/sys/kernel/hostname").value_or("");
}

std::optional<std::uint64_t> availableMemory(const Path& sysroot) {
    LeastRoom room;
    if (const auto kibibytes = numberAfter(sysroot / "proc/meminfo", "MemAvailable:"))
        room.add(*kibibytes << 10, 0);
    const auto memberships = readSmallFile(sysroot / "proc/self/cgroup").value_or("");
    for (const auto membership : split(memberships, "\n"))
        addControlGroups(room, sysroot / "sys/fs/cgroup", membership);
    for (const auto& [resource, usage] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")})
        if (rlimit limit{}; ::getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            room.add(limit.rlim_cur, numberAfter(sysroot / "proc/self/status", usage).value_or(0) << 10);
    return room.bytes();
}

std::uint64_t pageBytesOf(std::span<const std::byte> memory) {
    // Asking for huge pages makes the buffer a mapping of its own.
    const auto heading = fmt::format("{:08x}-", reinterpret_cast<std::uintptr_t>(memory.data()));
    const auto small = std::uint64_t(::sysconf(_SC_PAGESIZE));
    std::ifstream maps("/proc/self/smaps");
    bool ours = false;
    for (std::string line; std::getline(maps, line);) {
        ours = ours || line.starts_with(heading);
        if (!ours || !line.starts_with("AnonHugePages:"))
            continue;
        const auto huge = parseUnsigned(split(line, " ").at(1)).value_or(0) << 10;
        if (huge >= memory.size() / 10 * 9)
            return readNumberFile("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size").value_or(small);
        break;
    }
    return small;
}

Duration threadCpuTime() {
    timespec spent{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return std::chrono::seconds(spent.tv_sec) + Duration(spent.tv_nsec);
}

Duration foreignCpuTime() {
    std::string line;
    std::getline(std::ifstream("/proc/stat"), line);
    const auto fields = split(line, " ");
    std::int64_t ticks = 0;
    for (const std::size_t busy : {1, 2, 3, 6, 7, 8}) // user, nice, system, irq, softirq, steal
        ticks += busy < fields.size() ? std::int64_t(parseUnsigned(fields[busy]).value_or(0)) : 0;
    return Duration(1s) / ::sysconf(_SC_CLK_TCK) * ticks - processCpuTime();
}

} // namespace latscope::bench
