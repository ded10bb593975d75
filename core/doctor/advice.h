#pragma once

#include "core/base/embedded_file.h"
#include "core/base/result.h"
#include "core/plan/cause.h"

#include <set>
#include <vector>

namespace latscope {

/// Facts that choose among advice, such as "aws" or "paranoid_3". resources/advice/README.md lists them.
using Circumstances = std::set<std::string, std::less<>>;

struct AdviceCommand {
    std::string purpose;
    std::string text; ///< one line to copy; words in capitals are the user's to fill in
};

/// One entry of resources/advice.
struct Advice {
    std::string id;
    std::vector<Cause> causes; ///< none if only a note refers to it
    std::vector<std::string> when;
    std::string text;
    std::vector<AdviceCommand> commands;
    std::string checked; ///< the month in which it was compared with its source, for advice that can age
    std::string source;

    /// All of it as plain text, a line for each command.
    [[nodiscard]] std::string inFull() const;
};

class AdviceBook {
public:
    static Result<AdviceBook> parse(std::span<const EmbeddedFile> files);
    static const AdviceBook& builtIn();

    [[nodiscard]] const std::vector<Advice>& entries() const { return entries_; }
    /// Null for an unknown id.
    [[nodiscard]] const Advice* find(std::string_view id) const;
    /// The first entry for the cause whose conditions all hold.
    [[nodiscard]] const Advice* choose(Cause cause, const Circumstances& circumstances) const;

private:
    std::vector<Advice> entries_;
};

} // namespace latscope
