#pragma once

#include "core/recording/tile.h"

namespace latscope {

/// Builds a segment's tiles as its intervals arrive, holding one open tile for each sheet and level.
class Pyramid {
public:
    using Store = std::function<void(const TileKey&, const Tile&)>;

    explicit Pyramid(std::span<const Series> series);

    /// `last` is the sample that ends the interval. `store` gets each tile that this fills and that is worth keeping.
    void add(const Interval& interval, SampleNumber last, const Store& store);

private:
    std::vector<Sheet> sheets_;
    std::vector<std::vector<Tile>> open_; ///< by sheet, then level
    int firstStoredLevel_;
};

} // namespace latscope
