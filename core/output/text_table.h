#pragma once

#include <string>
#include <vector>

namespace latscope {

/// Rows of cells, laid out in aligned columns for a terminal.
struct TextTable {
    std::size_t labelColumns = 1; ///< these align left, and the rest right
    std::vector<std::vector<std::string>> rows;

    /// Columns that do not fit `width` continue below, with the labels repeated.
    [[nodiscard]] std::string render(std::size_t width = std::string::npos) const;
};

} // namespace latscope
