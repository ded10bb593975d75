#pragma once

#include "core/history/tile_source.h"

namespace latscope {

/// Visits, in time order, the buckets of one sheet that make up a range of one segment. It finds them from the top of
/// the pyramid down, by the times in the tiles, so it needs no other index.
struct TileWalk {
    /// Stands for the coarsest buckets that add up to just the intervals that the range holds.
    static constexpr int exactly = -1;

    TileSource& source;
    const Segment& segment;
    std::uint32_t sheet;
    TimeRange range;
    int level; ///< of the buckets wanted, which need only overlap the range; a segment's ends come in finer ones
    /// Gets buckets `first` up to `end` of a tile.
    std::function<Result<void>(TileSpan span, const Tile& tile, std::size_t first, std::size_t end)> visit;

    Result<void> run();

private:
    Result<void> descend(TileSpan span, TimeRange bounds);
    [[nodiscard]] Result<void> visitMatching(TileSpan span, const Tile& tile) const;
};

} // namespace latscope
