#include "core/doctor/report_text.h"

#include "core/doctor/document.h"

namespace latscope {
namespace {

void writeAdvice(Document& document, const Advice* advice) {
    if (advice == nullptr)
        return;
    document.paragraph("Advice: " + advice->text);
    for (const AdviceCommand& command : advice->commands)
        document.command(command.purpose, command.text);
    if (!advice->checked.empty())
        document.paragraph(fmt::format("Checked {}: {}", advice->checked, advice->source));
}

Document::Rows capabilityRows(const Report& report) {
    Document::Rows rows{{"Capability", "Name", "Status", "Cause"}};
    for (const Finding& finding : report.findings) {
        const bool hopeful = finding.status() == Status::Untested && finding.expected;
        rows.push_back({std::string(titleOf(finding.capability)), std::string(nameOf(finding.capability)),
                        fmt::format("{}{}", nameOf(finding.status()), hopeful ? ", expected" : ""),
                        std::string(finding.cause ? nameOf(*finding.cause) : "")});
    }
    return rows;
}

} // namespace

std::string renderReport(const Report& report, ReportFormat format, std::size_t width) {
    if (format == ReportFormat::JsonLine)
        return reportToJson(report);

    Document document(format == ReportFormat::Markdown, width);
    document.heading(report.verdict());
    document.paragraph(fmt::format("{}; latscope {}", report.machineLine(), report.version));
    const auto rows = capabilityRows(report);
    document.table(rows, rows.front().size());
    for (const Problem& problem : report.problems()) {
        document.heading(capitalized(problem.finding.reason()));
        document.paragraph(fmt::format("Concerns: {}", problem.affected()));
        document.bullets(problem.finding.evidence);
        writeAdvice(document, problem.finding.advice);
    }
    if (!report.notes.empty())
        document.heading("Notes");
    for (const Note& note : report.notes) {
        document.bullets({note.text});
        writeAdvice(document, note.advice);
    }
    if (report.verification) {
        document.heading(report.verification->verdict());
        const auto checks = report.verification->rows();
        document.table(checks, checks.front().size());
    }
    return document.text();
}

} // namespace latscope
