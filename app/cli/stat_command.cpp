#include "app/cli/capture_runner.h"
#include "app/cli/subcommand.h"
#include "core/metrics/interval_stream.h"
#include "core/output/interval_writer.h"
#include "core/output/text_output.h"

namespace latscope {
namespace {

class StatPrinter final : public RunnerSink {
public:
    /// A live table redraws itself in place while it fits the screen.
    StatPrinter(std::unique_ptr<IntervalWriter> writer, TextOutput& output, bool live)
        : writer_(std::move(writer)), output_(output), live_(live) {}

    Result<void> onPlan(const Plan& plan) override {
        intervals_.start(plan);
        writer_->start(plan, intervals_.series(), text_);
        shownLines_ = 0;
        return {};
    }

    Result<void> onSample(const Sample& sample) override {
        if (const Interval* interval = intervals_.advance(sample)) {
            if (live_)
                text_.clear();
            writer_->write(*interval, text_);
        }
        return {};
    }

    Result<void> onIdle() override {
        if (text_.empty())
            return {};
        if (const auto terminal = live_ ? output_.terminal() : std::nullopt)
            redrawInPlace(*terminal);
        auto written = output_.write(text_);
        text_.clear();
        return written;
    }

    void onNotice(const Notice& notice) override {
        RunnerSink::onNotice(notice);
        shownLines_ = 0;
    }

private:
    void redrawInPlace(const TerminalSize& terminal) {
        std::size_t lines = 0;
        for (std::size_t start = 0, end = 0; (end = text_.find('\n', start)) != std::string::npos; start = end + 1)
            lines += 1 + (std::max<std::size_t>(end - start, 1) - 1) / terminal.columns;
        if (shownLines_ != 0)
            text_.insert(0, fmt::format("\r\033[{}A\033[J", shownLines_));
        shownLines_ = lines < terminal.rows ? lines : 0;
    }

    std::unique_ptr<IntervalWriter> writer_;
    TextOutput& output_;
    bool live_;
    IntervalStream intervals_;
    std::string text_;
    std::size_t shownLines_ = 0;
};

class StatCommand final : public Subcommand {
public:
    Usage usage() override {
        Usage usage{"stat", "Print live measurements, one interval at a time", capture_.options(), &command_};
        usage.options.push_back(enumOption("--format", "How to print (default: table)", format_));
        usage.options.push_back(pathOption("-o,--output", "Write to this file", path_));
        usage.options.push_back(flagOption("--force", "Replace the file if it exists", force_));
        return usage;
    }

    Result<int> run() override {
        const bool toStandardStream = path_.empty() || path_ == "-";
        if (!command_.empty() && toStandardStream && format_ != Format::Table)
            return usageFailure("standard output is the command's, so --format {} needs -o FILE", nameOf(format_));
        const auto options = capture_.resolve(Prompt::Nobody);
        LATSCOPE_TRY(options);
        auto output = !command_.empty() && toStandardStream ? TextOutput(stderr) : TextOutput::open(path_, force_);
        LATSCOPE_TRY(output);

        const auto terminal = output->terminal();
        // Someone who asks for a number of intervals wants to see them all.
        const bool live = format_ == Format::Table && terminal && command_.empty() && !options->count;
        StatPrinter printer(format_ == Format::Csv ? makeCsvWriter()
                            : format_ == Format::Json
                                ? makeJsonWriter()
                                : makeTableWriter(terminal ? terminal->columns : std::string::npos),
                            *output, live);
        const auto outcome = runCapture(capture_, command_, printer);
        LATSCOPE_TRY(outcome);
        return outcome->status;
    }

private:
    CaptureArguments capture_{1s};
    std::vector<std::string> command_;
    Format format_ = Format::Table;
    Path path_;
    bool force_ = false;
};

const Registered<StatCommand> statCommand;

} // namespace
} // namespace latscope
