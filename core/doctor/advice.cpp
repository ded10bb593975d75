#include "core/doctor/advice.h"

#include "core/base/json.h"

namespace latscope {

std::span<const EmbeddedFile> adviceFiles();

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AdviceCommand, purpose, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Advice, id, causes, when, text, commands, checked, source)

std::string Advice::inFull() const {
    auto all = text;
    for (const AdviceCommand& command : commands)
        all += fmt::format("\n{}: {}", command.purpose, command.text);
    return checked.empty() ? all : fmt::format("{}\nChecked {}: {}", all, checked, source);
}

Result<AdviceBook> AdviceBook::parse(std::span<const EmbeddedFile> files) {
    AdviceBook book;
    for (const EmbeddedFile& file : files) {
        auto entries = catchJsonErrors(file.name, [&] { return parseJson(file.content).get<std::vector<Advice>>(); });
        LATSCOPE_TRY(entries);
        for (Advice& advice : *entries) {
            if (advice.id.empty() || advice.text.empty() || book.find(advice.id) != nullptr)
                return failure("{}: the advice '{}' needs a text and an id of its own", file.name, advice.id);
            book.entries_.push_back(std::move(advice));
        }
    }
    return book;
}

const AdviceBook& AdviceBook::builtIn() {
    // The files are compiled in and tested, so a fault in them is a bug and not an outcome.
    static const AdviceBook book = *parse(adviceFiles());
    return book;
}

const Advice* AdviceBook::find(std::string_view id) const {
    const auto found = std::ranges::find(entries_, id, &Advice::id);
    return found == entries_.end() ? nullptr : &*found;
}

const Advice* AdviceBook::choose(Cause cause, const Circumstances& circumstances) const {
    const auto holds = [&](const std::string& condition) { return circumstances.contains(condition); };
    const auto found = std::ranges::find_if(entries_, [&](const Advice& advice) {
        return std::ranges::count(advice.causes, cause) != 0 && std::ranges::all_of(advice.when, holds);
    });
    return found == entries_.end() ? nullptr : &*found;
}

} // namespace latscope
