#include "core/base/files.h"
#include "core/base/text.h"
#include "ui/program/process_list.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace latscope {
namespace {

std::optional<ListedProcess> readOwnProcess(const std::string& entry) {
    const auto id = parseUnsigned(entry);
    const Path folder = Path("/proc") / entry;
    struct stat owner {};
    if (!id || pid_t(*id) == ::getpid() || ::stat(folder.c_str(), &owner) != 0 || owner.st_uid != ::getuid())
        return std::nullopt;
    auto command = readSmallFile(folder / "cmdline").value_or("");
    const auto status = readSmallFile(folder / "stat").value_or("");
    // The name may hold spaces and brackets of its own.
    const auto nameStart = status.find('(');
    const auto nameEnd = status.rfind(')');
    if (command.empty() || nameEnd == std::string::npos) // kernel threads and zombies have no command
        return std::nullopt;
    constexpr std::size_t userTicks = 11; // fields 14 and 15 in proc(5)
    constexpr std::size_t systemTicks = 12;
    const auto fields = split(std::string_view(status).substr(nameEnd + 1), " ");
    if (fields.size() <= systemTicks)
        return std::nullopt;
    const auto ticks = parseUnsigned(fields[userTicks]).value_or(0) + parseUnsigned(fields[systemTicks]).value_or(0);
    std::ranges::replace(command, '\0', ' ');
    return ListedProcess{ProcessId(*id), status.substr(nameStart + 1, nameEnd - nameStart - 1), std::move(command),
                         Duration(1s) / ::sysconf(_SC_CLK_TCK) * std::int64_t(ticks)};
}

} // namespace

Result<std::vector<ListedProcess>> listOwnProcesses() {
    std::vector<ListedProcess> processes;
    for (const std::string& entry : listDirectory("/proc"))
        if (auto process = readOwnProcess(entry))
            processes.push_back(*std::move(process));
    return processes;
}

} // namespace latscope
