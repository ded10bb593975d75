#include "ui/program/command_line.h"

namespace latscope {

Result<std::vector<std::string>> splitCommandLine(std::string_view line) {
    const auto isAny = [](char character, std::string_view set) { return set.find(character) != set.npos; };
    std::vector<std::string> words;
    bool inWord = false;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char character = line[i];
        if (quote == 0 && isAny(character, " \t\r\n")) {
            inWord = false;
            continue;
        }
        if (quote == 0 && isAny(character, "|&;<>"))
            return failure("no shell reads this command, so quote the {}, or use sh -c '…'", character);
        if (!std::exchange(inWord, true))
            words.emplace_back();
        const bool escapes =
            character == '\\' && i + 1 < line.size() && (quote == 0 || (quote == '"' && isAny(line[i + 1], "\"\\$`")));
        if (escapes)
            words.back() += line[++i];
        else if (quote == 0 && isAny(character, "'\""))
            quote = character;
        else if (quote != 0 && character == quote)
            quote = 0;
        else
            words.back() += character;
    }
    if (quote != 0)
        return failure("the closing {} is missing", quote);
    if (words.empty())
        return failure("there is no command");
    return words;
}

} // namespace latscope
