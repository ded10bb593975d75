#include "app/cli/reading_support.h"
#include "app/cli/subcommand.h"
#include "core/output/interval_writer.h"
#include "core/output/text_output.h"

#include <fmt/format.h>

namespace latscope {
namespace {

class ExportCommand final : public Subcommand {
public:
    Usage usage() override {
        Usage usage{"export", "Print a recording's intervals as CSV or JSON, just as stat would have"};
        const auto addMetrics = [this](std::string_view text) { return this->addMetrics(text); };
        usage.options = {required(pathOption("FILE", "The recording", path_)),
                         enumOption("--format", "How to print (default: csv)", format_, {Format::Csv, Format::Json}),
                         {"--metrics", "LIST", "Only these metrics or groups, as in ipc,memory", addMetrics, {}, true},
                         pathOption("-o,--output", "Write to this file", output_),
                         flagOption("--force", "Replace the file if it exists", force_)};
        range_.addTo(usage);
        return usage;
    }

    Result<int> run() override {
        auto recording = openForReading(path_);
        LATSCOPE_TRY(recording);
        const auto range = range_.resolve(*recording);
        LATSCOPE_TRY(range);
        const auto metrics = chosenMetrics(recording->contents());
        LATSCOPE_TRY(metrics);
        if (std::error_code ignored; equivalent(path_, output_, ignored))
            return usageFailure("the output would replace the recording itself");
        auto output = TextOutput::open(output_, force_);
        LATSCOPE_TRY(output);
        if (recording->contents().info.synthetic)
            std::fputs("latscope-cli: this recording is synthetic, not measured\n", stderr);
        LATSCOPE_TRY(print(*recording, *range, *metrics, *output));
        return 0;
    }

private:
    Result<void> addMetrics(std::string_view text) {
        const auto lower = toLower(text);
        const auto words = split(lower, ", ;");
        if (words.empty())
            return failure("name at least one metric or group");
        for (const auto word : words) {
            if (word != "all" && !fromName<Metric>(word) && !fromName<MetricGroup>(word))
                return failure("'{}' is neither a metric's key nor one of the groups {}", word,
                               fmt::join(namesOf(MetricGroup{}), ", "));
            wanted_.emplace_back(word);
        }
        return {};
    }

    /// Empty for the writers' own choice.
    [[nodiscard]] Result<std::vector<Metric>> chosenMetrics(const Contents& contents) const {
        const auto held = contents.metrics();
        if (wanted_.empty()) {
            // `stat` must fix its columns by the first plan, but here the later ones are known too.
            const Plan& first = *contents.segments.front().plan;
            return std::ranges::all_of(held, [&](Metric m) { return first.measures(m); }) ? std::vector<Metric>()
                                                                                          : held;
        }
        std::vector<Metric> chosen;
        for (const auto& word : wanted_) {
            const auto matches = [&](Metric m) {
                return word == "all" || word == nameOf(m) || word == nameOf(infoOf(m).group);
            };
            if (std::ranges::none_of(held, matches)) {
                std::vector<std::string_view> keys;
                std::ranges::transform(held, std::back_inserter(keys), [](Metric metric) { return nameOf(metric); });
                return failure("{} has no {}; it holds {}", toText(path_), word, fmt::join(keys, ", "));
            }
            for (const Metric metric : held)
                if (matches(metric) && std::ranges::count(chosen, metric) == 0)
                    chosen.push_back(metric);
        }
        return chosen;
    }

    Result<void> print(Recording& recording, TimeRange range, const std::vector<Metric>& metrics,
                       TextOutput& output) const {
        constexpr std::size_t chunkBytes = 1 << 16;
        const auto writer = format_ == Format::Csv ? makeCsvWriter(metrics) : makeJsonWriter(metrics);
        std::string text;
        const auto flush = [&] {
            auto written = output.write(text);
            text.clear();
            return written;
        };
        const auto start = [&](const Segment& segment, const std::vector<Series>& series) -> Result<void> {
            writer->start(*segment.plan, series, text);
            return {};
        };
        const auto write = [&](const Interval& interval) {
            writer->write(interval, text);
            return text.size() < chunkBytes ? Result<void>() : flush();
        };
        ProgressLine line("exporting");
        auto replayed = recording.replay(range, {start, write}, output.terminal() ? Progress() : line.progress());
        // What came before any damage is good.
        LATSCOPE_TRY(flush());
        return replayed;
    }

    Path path_;
    Format format_ = Format::Csv;
    std::vector<std::string> wanted_;
    RangeArguments range_;
    Path output_;
    bool force_ = false;
};

const Registered<ExportCommand> exportCommand;

} // namespace
} // namespace latscope
