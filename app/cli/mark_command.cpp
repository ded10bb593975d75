#include "app/cli/subcommand.h"
#include "core/recording/recording.h"

namespace latscope {
namespace {

class MarkCommand final : public Subcommand {
public:
    Usage usage() override {
        const auto setText = [this](std::string_view text) -> Result<void> {
            if (trim(text).empty())
                return failure("the marker needs a name");
            text_ = text;
            return {};
        };
        return {"mark",
                "Add a named marker to a recording in progress",
                {required(pathOption("FILE", "The recording", path_)),
                 required({"TEXT", "TEXT", "The marker's name", setText}),
                 durationOption("--at", "Mark this time instead of now; the recording may then be finished", at_)}};
    }

    Result<int> run() override {
        auto recording = Recording::open(path_);
        LATSCOPE_TRY(recording);
        if (!at_ && !recording->inProgress())
            return failure("{} is not being recorded; add --at TIME to mark a time in it", toText(path_));
        const Duration end = recording->inProgress() ? recording->now() : recording->contents().extent.to;
        if (const Duration start = recording->contents().extent.from; at_ && (*at_ < start || *at_ > end))
            return failure("{} runs from {} to {}", toText(path_), formatDuration(start), formatDuration(end));
        LATSCOPE_TRY(recording->addMarker({at_.value_or(end), text_}));
        return 0;
    }

private:
    Path path_;
    std::string text_;
    std::optional<Duration> at_;
};

const Registered<MarkCommand> markCommand;

} // namespace
} // namespace latscope
