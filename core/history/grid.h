#pragma once

#include "core/metrics/reading.h"
#include "core/recording/contents.h"

namespace latscope {

/// One metric of one unit over a stretch of time.
struct Cell {
    float mean = 0;    ///< weighted; this and the next two mean something only if hasValue()
    float minimum = 0; ///< of the intervals that have a value
    float maximum = 0;
    float weight = 0; ///< see Reading
    Gap gap = Gap::None;
    bool recorded = false; ///< false for "no data": outside the recording, or under a plan without this series

    [[nodiscard]] bool hasValue() const { return recorded && gap == Gap::None; }

    /// Takes in another stretch of time, or another unit of a metric that is not additive.
    void merge(const Cell& other);
};

/// Units by equal columns of time.
struct Grid {
    TimeRange range;
    std::size_t columns = 0;
    std::vector<Series> rows;
    std::vector<Cell> cells;         ///< column after column, so the fast loop has the rows inside
    std::vector<std::uint32_t> lost; ///< for each column, the samples lost in the intervals that it shows

    [[nodiscard]] const Cell& at(std::size_t row, std::size_t column) const {
        return cells[column * rows.size() + row];
    }
};

/// All rows as one, such as the whole machine from its sockets. Flows add up, and their minimum and maximum are then
/// bounds, since the rows need not peak together.
Grid mergeRows(const Grid& grid);

} // namespace latscope
