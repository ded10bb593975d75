#pragma once

#include "ui/tracks/paint_frame.h"

namespace latscope {

/// The cells of some series under the visible pixels.
///
/// Columns lie at multiples of their width since time 0. So a pan does not make them shimmer, and a pan or a live
/// frame fetches only those that are new.
class Columns {
public:
    /// `rows` share a metric and a scope.
    Columns(std::vector<Series> rows, double pixels);

    Result<void> load(const PaintFrame& frame);

    [[nodiscard]] const std::vector<Series>& rows() const { return query_.rows; }
    /// Those up to the frame's horizon.
    [[nodiscard]] std::size_t size() const { return lost_.size(); }
    /// A cell for each row.
    [[nodiscard]] const Cell* operator[](std::size_t column) const { return cells_.data() + column * rows().size(); }
    [[nodiscard]] bool lostSamples(std::size_t column) const { return lost_[column] != 0; }
    [[nodiscard]] TimeRange timeOf(std::size_t column) const;
    /// The nearest one. There must be some.
    [[nodiscard]] std::size_t columnAt(Duration time) const;

private:
    Result<void> fetch(History& history, std::int64_t from, std::int64_t to);

    double pixels_;
    Query query_;
    Duration step_{};
    std::int64_t first_ = 0;
    std::int64_t settled_ = 0; ///< columns from here on may still gain samples
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> lost_;
    Grid fetched_;
};

} // namespace latscope
