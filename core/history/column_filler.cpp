#include "core/history/column_filler.h"

#include <cmath>

namespace latscope {

void fillCells(Cell* cells, const Picks& picks, const Sums& sums, std::ptrdiff_t offset) {
    const float* sum = sums.sum.data();
    const float* weights = sums.weight.data();
    const float* minimum = sums.minimum.data();
    const float* maximum = sums.maximum.data();
    const Gap* gaps = sums.gaps.data();
    for (const auto& [row, index] : picks.rows) {
        const std::ptrdiff_t at = offset + row;
        const float weight = weights[at];
        const Gap gap = gaps[at];
        const float mean = weight > 0 ? sum[at] / weight : 0;
        const float low = gap == Gap::None ? minimum[at] : 0;
        const float high = gap == Gap::None ? maximum[at] : 0;
        if (std::isfinite(mean + low + high + weight)) [[likely]]
            cells[index] = {mean, low, high, weight, gap, true};
        else
            cells[index] = {.gap = Gap::CounterGlitch, .recorded = true};
    }
}

ColumnFiller::ColumnFiller(Grid& grid)
    : grid_(grid), width_(double(grid.range.length().count()) / double(grid.columns)), written_(grid.columns) {
    grid.cells.resize(grid.rows.size() * grid.columns);
    grid.lost.assign(grid.columns, 0);
}

void ColumnFiller::begin(const Picks& picks) {
    picks_ = &picks;
    firstRow_ = std::ranges::min(picks.rows).first;
    rows_ = std::ranges::max(picks.rows).first - firstRow_ + 1;
}

std::span<Cell> ColumnFiller::cellsOf(std::size_t column) const {
    return std::span(grid_.cells).subspan(column * grid_.rows.size(), grid_.rows.size());
}

void ColumnFiller::add(const Tile& tile, std::size_t bucket) {
    const double start = double((tile.edges[bucket] - grid_.range.from).count()) / width_;
    const double end = double((tile.edges[bucket + 1] - grid_.range.from).count()) / width_;
    double first = std::ceil(start - 0.5);
    double last = std::ceil(end - 0.5) - 1;
    if (grid_.columns == 1)
        first = last = 0;
    else if (first > last)
        first = last = std::floor((start + end) / 2);
    first = std::max(first, 0.0);
    last = std::min(last, double(grid_.columns - 1));
    if (first > last)
        return;

    if (std::size_t(first) != column_ || last > first)
        flush();
    if (columns_ == 0)
        sums_.assign(tile.cells, bucket * tile.rows + firstRow_, rows_);
    else
        sums_.merge(0, tile.cells, bucket * tile.rows + firstRow_, rows_);
    column_ = std::size_t(first);
    columns_ = std::size_t(last - first) + 1;
    lost_ += tile.lost[bucket];
    if (columns_ > 1)
        flush();
}

void ColumnFiller::flush() {
    if (columns_ == 0)
        return;
    // A column has something already only where two plans, or two sizes of bucket, meet.
    const bool shared = written_[column_];
    spare_.resize(grid_.rows.size());
    const std::span<Cell> made = shared ? spare_ : cellsOf(column_);
    if (picks_->rows.size() < made.size())
        std::ranges::fill(made, Cell());
    fillCells(made.data(), *picks_, sums_, -std::ptrdiff_t(firstRow_));

    for (std::size_t column = column_; column < column_ + columns_; ++column) {
        const auto cells = cellsOf(column);
        if (written_[column])
            for (std::size_t row = 0; row < cells.size(); ++row)
                cells[row].merge(made[row]);
        else if (column != column_)
            std::ranges::copy(made, cells.begin());
        written_[column] = true;
        grid_.lost[column] += lost_;
    }
    columns_ = lost_ = 0;
}

void ColumnFiller::finish() {
    for (std::size_t column = 0; column < grid_.columns; ++column)
        if (!written_[column])
            std::ranges::fill(cellsOf(column), Cell());
}

} // namespace latscope
