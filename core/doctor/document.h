#pragma once

#include <string>
#include <vector>

namespace latscope {

/// Lays the same content out for a terminal or as Markdown. All text that it is given stays text.
class Document {
public:
    using Rows = std::vector<std::vector<std::string>>;

    /// Markdown, or plain text wrapped to `width` columns.
    explicit Document(bool markdown, std::size_t width = 100) : markdown_(markdown), width_(width) {}

    void heading(std::string_view text);
    void paragraph(std::string_view text);
    void bullets(const std::vector<std::string>& items);
    /// Never wrapped, so that it can be copied. For our own text only.
    void command(std::string_view purpose, std::string_view line);
    /// The first row is the heading. In plain text, the columns after `leftAligned` align right.
    void table(const Rows& rows, std::size_t leftAligned);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    void startBlock();
    void wrap(std::string_view words, std::string_view firstPrefix);

    bool markdown_;
    std::size_t width_;
    bool indented_ = false; ///< plain text is, under a heading
    std::string text_;
};

} // namespace latscope
