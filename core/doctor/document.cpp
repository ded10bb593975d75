#include "core/doctor/document.h"

#include "core/base/text.h"
#include "core/output/text_table.h"

#include <fmt/core.h>

#include <cctype>

namespace latscope {
namespace {

std::string escapeMarkdown(std::string_view text) {
    const auto isWordAt = [&](std::size_t i) {
        return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
    };
    std::string escaped;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool insideWord = text[i] == '_' && i > 0 && isWordAt(i - 1) && isWordAt(i + 1);
        const std::string_view special = i == 0 ? "\\`*_[]<>|#&~$-+=" : "\\`*_[]<>|#&~$";
        if (!insideWord && special.find(text[i]) != std::string_view::npos)
            escaped += '\\';
        escaped += text[i];
    }
    return printable(escaped);
}

} // namespace

void Document::startBlock() {
    // In plain text, what stands under a heading is one block.
    if (!text_.empty() && (markdown_ || !indented_))
        text_ += '\n';
}

void Document::wrap(std::string_view words, std::string_view firstPrefix) {
    std::string line = (indented_ ? "  " : "") + std::string(firstPrefix);
    const auto margin = line.size();
    for (const auto word : split(words, " ")) {
        if (line.size() > margin && line.size() + word.size() >= width_) {
            text_ += line + '\n';
            line.assign(margin, ' ');
        }
        line.append(line.size() > margin ? " " : "").append(printable(word));
    }
    text_ += line + '\n';
}

void Document::heading(std::string_view text) {
    indented_ = false;
    startBlock();
    if (markdown_)
        text_ += fmt::format("### {}\n", escapeMarkdown(text));
    else
        wrap(text, "");
    indented_ = true;
}

void Document::paragraph(std::string_view text) {
    startBlock();
    if (markdown_)
        text_ += escapeMarkdown(text) + '\n';
    else
        wrap(text, "");
}

void Document::bullets(const std::vector<std::string>& items) {
    if (!items.empty())
        startBlock();
    for (const auto& item : items) {
        if (markdown_)
            text_ += fmt::format("- {}\n", escapeMarkdown(item));
        else
            wrap(item, "- ");
    }
}

void Document::command(std::string_view purpose, std::string_view line) {
    paragraph(fmt::format("{}:", purpose));
    text_ += markdown_ ? fmt::format("\n```\n{}\n```\n", line) : fmt::format("      {}\n", line);
}

void Document::table(const Rows& rows, std::size_t leftAligned) {
    indented_ = false;
    startBlock();
    if (!markdown_) {
        text_ += TextTable{leftAligned, rows}.render(width_);
        return;
    }
    for (const auto& row : rows) {
        std::string rule;
        for (const auto& cell : row) {
            text_ += fmt::format("| {} ", escapeMarkdown(cell));
            rule += "|---";
        }
        text_ += &row == &rows.front() ? fmt::format("|\n{}|\n", rule) : "|\n";
    }
}

} // namespace latscope
