#include "app/cli/subcommand.h"
#include "core/base/version.h"

namespace latscope {

std::vector<std::unique_ptr<Subcommand>>& subcommands() {
    static std::vector<std::unique_ptr<Subcommand>> all;
    return all;
}

namespace {

constexpr std::string_view program = "latscope-cli";

std::string overview() {
    std::vector<std::string> lines;
    for (const auto& subcommand : subcommands()) {
        const auto usage = subcommand->usage();
        lines.push_back(fmt::format("  {:<13}{}\n", usage.name, usage.summary));
    }
    std::ranges::sort(lines);
    std::string text = fmt::format("Measure memory latency from a terminal\nUsage: {} COMMAND [OPTIONS]\n\n", program);
    for (const auto& line : lines)
        text += line;
    return text + fmt::format("\nStart with '{0} stat'. '{0} COMMAND --help' lists a command's options.\n", program);
}

int dispatch(std::span<const std::string> words) {
    if (words.empty()) {
        std::fputs(overview().c_str(), stderr);
        return exitBadUsage;
    }
    const auto name = toLower(words.front());
    if (name == "help" && words.size() > 1)
        return dispatch(std::array<std::string, 2>{words[1], "--help"});
    if (name == "-h" || name == "--help" || name == "help" || name == "--version") {
        std::fputs((name == "--version" ? fmt::format("latscope {}\n", version()) : overview()).c_str(), stdout);
        return 0;
    }
    for (const auto& subcommand : subcommands()) {
        if (subcommand->usage().name != name)
            continue;
        const auto invocation = fmt::format("{} {}", program, name);
        if (const auto status = subcommand->parse(invocation, words.subspan(1)))
            return *status;
        const auto status = subcommand->run();
        // A reader that has seen enough, such as `head`, is no failure.
        if (!status && status.error().code == std::errc::broken_pipe)
            return 0;
        return status ? *status : reportFailure(invocation, status.error());
    }
    return reportFailure(program, usageFailure("'{}' is not a command", words.front()));
}

} // namespace
} // namespace latscope

int main(int argc, char** argv) {
    return latscope::dispatch(latscope::programArguments(argc, argv));
}
