#include "app/cli/capture_runner.h"
#include "app/cli/interrupts.h"
#include "app/cli/subcommand.h"
#include "core/compat/pcm_latency_report.h"
#include "core/output/text_output.h"

namespace latscope {
namespace {

/// pcm-latency's flags have one dash, or a slash, where the parser wants two dashes.
std::vector<std::string> inParserSpelling(std::span<const std::string> words) {
    static const std::map<std::string, std::string> spellings{
        {"-pmm", "--PMM"},       {"--pmm", "--PMM"}, {"-silent", "--silent"},
        {"/silent", "--silent"}, {"/v", "-v"},       {"/h", "-h"}};
    std::vector<std::string> spelt;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto word = toLower(words[i]);
        const bool numberFollows = i + 1 < words.size() && parseUnsigned(words[i + 1]);
        if (const auto known = spellings.find(word); known != spellings.end())
            spelt.push_back(known->second);
        else if (word.starts_with("-i=") || word.starts_with("/i="))
            spelt.insert(spelt.end(), {"--iterations", word.substr(3)});
        else if (word == "-i" || word == "/i")
            spelt.insert(spelt.end(), {"--iterations", numberFollows ? words[++i] : "0"});
        else
            spelt.push_back(words[i]);
    }
    return spelt;
}

class PcmLatencyPrinter final : public RunnerSink {
public:
    PcmLatencyPrinter(PcmLatencyReport::Options options, bool silent)
        : report_(options), silent_(silent), banner_(silent ? "" : PcmLatencyReport::banner()) {}

    Result<void> onPlan(const Plan& plan) override {
        const auto notes = report_.start(plan);
        LATSCOPE_TRY(notes);
        if (std::exchange(notes_, *notes) != *notes)
            for (const auto& note : *notes)
                onNotice({.message = note});
        return output_.write(std::exchange(banner_, {}));
    }

    Result<void> onSample(const Sample& sample) override {
        std::string text;
        report_.advance(sample, text);
        return output_.write(text);
    }

    void onNotice(const Notice& notice) override {
        if (!silent_)
            RunnerSink::onNotice(notice);
    }

private:
    PcmLatencyReport report_;
    bool silent_;
    std::string banner_;
    std::vector<std::string> notes_;
    TextOutput output_;
};

class PcmLatencyCommand final : public Subcommand {
public:
    Usage usage() override {
        const auto iterations = [this](std::string_view text) -> Result<void> {
            const auto count = parseUnsigned(text);
            if (!count)
                return failure("'{}' is not a whole number", text);
            capture_.count = *count == 0 ? std::nullopt : count;
            return {};
        };
        return {
            .name = "pcm-latency",
            .summary = "Print latencies each second in the layout of Intel's pcm-latency",
            .options = {{"-i,--iterations", "N", "Stop after N intervals (default: 0, never)", iterations},
                        flagOption("--PMM", "Show persistent memory in place of DDR", layout_.pmm),
                        flagOption("-v,--verbose", "Add the raw counts and the write queue's time", layout_.verbose),
                        flagOption("--silent", "Print only the measurements", silent_),
                        enumOption("--elevate", "auto asks for a password only if that would unlock counters",
                                   capture_.elevate)},
            .footer = "pcm-latency's own spellings work too: -i[=N], -pmm and -silent.\n"
                      "Its \"read Latency\" is the time in the memory controller's queue. A missing value is N/A."};
    }

    std::optional<int> parse(std::string_view invocation, std::span<const std::string> words) override {
        return Subcommand::parse(invocation, inParserSpelling(words));
    }

    Result<int> run() override {
        capture_.prompt = terminalPrompt();
        PcmLatencyPrinter printer(layout_, silent_);
        Capture capture(capture_);
        const InterruptGuard guard(capture);
        LATSCOPE_TRY(capture.run(printer));
        return 0;
    }

private:
    CaptureOptions capture_{.request = {.groups = {MetricGroup::Latency, MetricGroup::Memory}, .interval = 1s},
                            .source = SourceChoice::Counters};
    PcmLatencyReport::Options layout_;
    bool silent_ = false;
};

const Registered<PcmLatencyCommand> pcmLatencyCommand;

} // namespace
} // namespace latscope
