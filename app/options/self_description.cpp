#include "app/options/self_description.h"

#include <fmt/format.h>

namespace latscope {
namespace {

std::string asRoff(std::string_view text) {
    std::string roff = "\\&";
    for (const char c : text)
        roff += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\n' ? "\n.br\n\\&" : std::string(1, c);
    return roff;
}

std::string manualSection(const Usage& usage, std::string_view invocation) {
    std::string heading = fmt::format("{} [OPTIONS]", invocation);
    std::string options;
    for (const Option& option : usage.options) {
        const bool positional = !option.names.starts_with('-');
        if (positional)
            heading += fmt::format(fmt::runtime(option.required ? " {}{}" : " [{}{}]"), option.names,
                                   option.many ? "..." : "");
        options += fmt::format(
            ".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", asRoff(fmt::format("{}", fmt::join(split(option.names, ","), ", "))),
            asRoff(positional && option.choices.empty() ? "" : option.valueName), asRoff(option.help));
    }
    return fmt::format(".SS {}{}\n{}.\n{}{}", asRoff(heading),
                       usage.command != nullptr ? asRoff(" [-- COMMAND...]") : "", asRoff(usage.summary), options,
                       usage.footer.empty() ? "" : ".PP\n" + asRoff(trim(usage.footer)) + "\n");
}

/// Where a free value comes next there is nothing to offer, and the shell falls back on file names.
std::vector<std::string> completions(const Usage& usage, std::string_view previous) {
    std::vector<std::string> words{"--help"};
    for (const Option& option : usage.options) {
        const auto spellings = split(option.names, ",");
        if (!option.names.starts_with('-'))
            words.insert(words.end(), option.choices.begin(), option.choices.end());
        else if (!option.valueName.empty() && std::ranges::count(spellings, previous) != 0)
            return option.choices;
        else
            words.emplace_back(spellings.back());
    }
    return words;
}

} // namespace

std::optional<std::string> describeUsage(const Usage& usage, std::string_view invocation,
                                         std::span<const std::string> words) {
    if (words.size() == 1 && words[0] == "--manual")
        return manualSection(usage, invocation);
    if (words.size() == 2 && words[0] == "--complete")
        return fmt::format("{}\n", fmt::join(completions(usage, words[1]), "\n"));
    return std::nullopt;
}

} // namespace latscope
