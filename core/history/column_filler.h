#pragma once

#include "core/history/grid.h"
#include "core/recording/tile.h"

namespace latscope {

/// The rows that a query wants from one sheet.
struct Picks {
    std::uint32_t sheet = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rows; ///< in the sheet, and in the answer
};

/// Sets the picked cells from sums in which the sheet's row 0 lies at `offset`.
void fillCells(Cell* cells, const Picks& picks, const Sums& sums, std::ptrdiff_t offset);

/// Merges buckets into the columns of a grid. A large grid outgrows the caches, so each cell is written only once.
class ColumnFiller {
public:
    /// The grid has its range, rows and columns.
    explicit ColumnFiller(Grid& grid);

    /// The buckets up to the next flush() are of this sheet, and come in time order.
    void begin(const Picks& picks);
    /// A bucket shows in each column whose centre it covers, or else in the one that holds its own.
    void add(const Tile& tile, std::size_t bucket);
    void flush();
    /// Marks the columns that got nothing as having no data.
    void finish();

private:
    [[nodiscard]] std::span<Cell> cellsOf(std::size_t column) const;

    Grid& grid_;
    double width_;
    std::vector<bool> written_;
    std::vector<Cell> spare_;

    const Picks* picks_ = nullptr;
    std::size_t firstRow_ = 0;
    std::size_t rows_ = 0;

    Sums sums_;
    std::uint32_t lost_ = 0;
    std::size_t column_ = 0;
    std::size_t columns_ = 0; ///< that the sums are for
};

} // namespace latscope
