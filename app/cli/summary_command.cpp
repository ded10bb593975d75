#include "app/cli/reading_support.h"
#include "app/cli/subcommand.h"
#include "core/analysis/reports.h"
#include "core/output/interval_writer.h"
#include "core/output/text_output.h"

namespace latscope {
namespace {

class SummaryCommand final : public Subcommand {
public:
    Usage usage() override {
        Usage usage{"summary", "Print a recording's statistics and verdict, or a row for each of many recordings"};
        const auto addFile = [this](std::string_view name) -> Result<void> {
            names_.emplace_back(name);
            return {};
        };
        usage.options = {required({"FILE", "FILE", "The recordings", addFile, {}, true}),
                         enumOption("--format", "How to print (default: table)", format_),
                         flagOption("--rows", "Print a row for each recording, even if there is only one", rows_)};
        range_.addTo(usage);
        return usage;
    }

    Result<int> run() override {
        const bool sweep = format_ != Format::Json && (rows_ || names_.size() > 1);
        TextOutput output;
        const auto terminal = output.terminal();
        const auto width = terminal ? terminal->columns : std::string::npos;
        std::vector<FileSummary> files;
        int status = 0;
        for (const auto& name : names_) {
            auto file = summarizeFile(name, sweep);
            if (!file && (names_.size() == 1 || file.error().badUsage))
                return file.error();
            if (!file) // one bad file does not cost a sweep the rest
                status = reportFailure("latscope-cli summary", file.error());
            else if (sweep)
                files.push_back(*std::move(file));
            else
                LATSCOPE_TRY(output.write(format_ == Format::Json  ? summaryJson(*file)
                                          : format_ == Format::Csv ? summaryCsv(*file)
                                                                   : summaryTable(*file, width)));
        }
        if (!files.empty())
            LATSCOPE_TRY(output.write(format_ == Format::Csv ? sweepCsv(files) : sweepTable(files, width)));
        return status;
    }

private:
    [[nodiscard]] Result<FileSummary> summarizeFile(const std::string& name, bool overallOnly) const {
        auto recording = openForReading(toPath(name));
        LATSCOPE_TRY(recording);
        const auto range = range_.resolve(*recording);
        LATSCOPE_TRY(range);
        const auto peaks = peaksOf(*recording);
        LATSCOPE_TRY(peaks);

        History history(*std::move(recording));
        ProgressLine line("reading " + name);
        auto summary = overallOnly ? summarize(history, overallSeries(history), *range, line.progress())
                                   : summarize(history.recording(), *range, line.progress());
        LATSCOPE_TRY(summary);
        Verdict verdict = judge(*summary, history.contents(), *peaks);
        return FileSummary{name, history.contents(), *std::move(summary), std::move(verdict)};
    }

    std::vector<std::string> names_;
    Format format_ = Format::Table;
    bool rows_ = false;
    RangeArguments range_;
};

const Registered<SummaryCommand> summaryCommand;

} // namespace
} // namespace latscope
