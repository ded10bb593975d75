#include "core/history/grid.h"

namespace latscope {
namespace {

void addFlow(Cell& total, const Cell& part) {
    if (!part.recorded || part.gap == Gap::Offline) {
        total = total.recorded ? total : part;
    } else if (!total.recorded || total.gap == Gap::Offline || !part.hasValue()) {
        total = part; // a total does not stand without one of its parts
    } else if (total.hasValue()) {
        total.mean += part.mean;
        total.minimum += part.minimum;
        total.maximum += part.maximum;
    }
}

} // namespace

void Cell::merge(const Cell& other) {
    if (!recorded || !other.recorded) {
        *this = recorded ? *this : other;
        return;
    }
    if (other.hasValue()) {
        minimum = hasValue() ? std::min(minimum, other.minimum) : other.minimum;
        maximum = hasValue() ? std::max(maximum, other.maximum) : other.maximum;
    }
    weight += other.weight;
    if (weight > 0)
        mean += (other.mean - mean) * (other.weight / weight);
    gap = std::min(gap, other.gap);
}

Grid mergeRows(const Grid& grid) {
    Grid merged{grid.range, grid.columns, {}, {}, grid.lost};
    if (grid.rows.empty())
        return merged;
    merged.rows = {grid.rows.front()};
    merged.cells.resize(grid.columns);
    const bool additive = infoOf(grid.rows.front().metric).additive();
    for (std::size_t column = 0; column < grid.columns; ++column) {
        for (std::size_t row = 0; row < grid.rows.size(); ++row) {
            if (additive)
                addFlow(merged.cells[column], grid.at(row, column));
            else
                merged.cells[column].merge(grid.at(row, column));
        }
    }
    return merged;
}

} // namespace latscope
