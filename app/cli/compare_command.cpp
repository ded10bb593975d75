#include "app/cli/reading_support.h"
#include "app/cli/subcommand.h"
#include "core/analysis/reports.h"
#include "core/output/interval_writer.h"
#include "core/output/text_output.h"

namespace latscope {
namespace {

class CompareCommand final : public Subcommand {
public:
    Usage usage() override {
        return {"compare",
                "Show what changed from one recording to another, and whether by more than runs vary",
                {required(pathOption("A", "The recording from before", a_)),
                 required(pathOption("B", "The recording from after", b_)),
                 enumOption("--format", "How to print (default: table)", format_, {Format::Table, Format::Json})},
                nullptr,
                "Record both with --repeat 10: a single run cannot show how much runs vary."};
    }

    Result<int> run() override {
        auto a = openForReading(a_);
        LATSCOPE_TRY(a);
        auto b = openForReading(b_);
        LATSCOPE_TRY(b);
        const auto comparison = compare(*a, *b, ProgressLine("comparing").progress());
        LATSCOPE_TRY(comparison);
        TextOutput output;
        const auto terminal = output.terminal();
        LATSCOPE_TRY(output.write(format_ == Format::Json
                                      ? comparisonJson(*comparison, toText(a_), toText(b_))
                                      : comparisonTable(*comparison, toText(a_), toText(b_),
                                                        terminal ? terminal->columns : std::string::npos)));
        return 0;
    }

private:
    Path a_;
    Path b_;
    Format format_ = Format::Table;
};

const Registered<CompareCommand> compareCommand;

} // namespace
} // namespace latscope
