#include "core/collect/owned_process_linux.h"

#include "core/base/text.h"
#include "core/base/unique_fd_linux.h"

#include <fcntl.h>

namespace latscope {
namespace {

/// A directory of /proc. It stays tied to its own task, even if that dies and another takes the id.
UniqueFd openTask(const std::string& path) {
    return UniqueFd(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

/// The kernel lets us read this link only if we may trace the task, which is also its rule for counting a task
/// without privilege. The capability that we hold for perf does not get round it.
bool mayCount(const UniqueFd& task) {
    char first = 0;
    return task && (::getuid() == 0 || ::readlinkat(task.get(), "exe", &first, 1) == 1);
}

class OwnedProcess final : public MeasuredProcess {
public:
    OwnedProcess(ProcessId id, UniqueFd directory) : id_(id), directory_(std::move(directory)) {}

    void forEachThread(const std::function<Undo(ProcessId)>& attach) override {
        // The list is complete before the first attach, or a new thread would be both inherited and listed.
        for (const auto& [thread, path] : listThreads()) {
            const auto task = openTask(path);
            if (!mayCount(task))
                continue;
            const auto undo = attach(thread);
            if (!mayCount(task))
                undo();
        }
    }

    /// A first thread that has ended is a zombie for as long as the others run.
    bool exited() override {
        const UniqueFd file(::openat(directory_.get(), "stat", O_RDONLY | O_CLOEXEC));
        std::array<char, 1024> buffer{};
        if (!file || ::read(file.get(), buffer.data(), buffer.size() - 1) <= 0)
            return errno == ESRCH || errno == ENOENT;
        constexpr std::size_t state = 0, threads = 17;
        const std::string_view text = buffer.data();
        const auto fields = split(text.substr(text.rfind(')') + 1), " ");
        return fields.size() > threads && fields[state] == "Z" && fields[threads] == "1";
    }

private:
    [[nodiscard]] std::map<ProcessId, std::string> listThreads() const {
        std::map<ProcessId, std::string> threads;
        for (std::vector processes{std::to_string(raw(id_))}; !processes.empty();) {
            const auto tasks = fmt::format("/proc/{}/task/", processes.back());
            processes.pop_back();
            for (const auto& name : listDirectory(tasks)) {
                if (!threads.emplace(ProcessId(parseUnsigned(name).value_or(0)), tasks + name).second)
                    continue;
                const auto children = readSmallFile(tasks + name + "/children").value_or("");
                for (const auto child : split(children, " "))
                    processes.emplace_back(child);
            }
        }
        return threads;
    }

    ProcessId id_;
    UniqueFd directory_;
};

} // namespace

Result<std::unique_ptr<MeasuredProcess>> findOwnedProcess(ProcessId process) {
    const auto path = fmt::format("/proc/{}", raw(process));
    auto directory = openTask(path);
    if (!directory)
        return failure("there is no process {}; it may have exited", raw(process));
    auto owned = std::make_unique<OwnedProcess>(process, std::move(directory));
    if (owned->exited())
        return failure("process {} has exited", raw(process));
    const auto threads = listDirectory(path + "/task");
    if (std::ranges::none_of(threads,
                             [&](const std::string& name) { return mayCount(openTask(path + "/task/" + name)); }))
        return failure("process {} is another user's, or is protected from its own; only root may measure it",
                       raw(process));
    return owned;
}

} // namespace latscope
