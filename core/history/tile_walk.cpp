#include "core/history/tile_walk.h"

namespace latscope {

Result<void> TileWalk::run() {
    TileSpan top{segment.origin, 0};
    while (top.last() < segment.last)
        ++top.level;
    return descend(top, segment.time);
}

/// `bounds` holds the span's times, and may be wider.
Result<void> TileWalk::descend(TileSpan span, TimeRange bounds) {
    if (!span.touches(segment) || !range.overlaps(bounds))
        return {};
    const bool wanted = span.level <= std::max(level, 0);
    const bool exists = span.level == 0 || span.liesIn(segment);
    TileSource::TilePointer tile;
    if (exists && (wanted || level == exactly || !range.covers(bounds))) {
        auto loaded = source.tile(segment, span, sheet);
        LATSCOPE_TRY(loaded);
        tile = *std::move(loaded);
    }
    if (tile && wanted)
        return visitMatching(span, *tile);

    constexpr std::size_t buckets = tileBuckets / tileFanOut;
    for (std::size_t quarter = 0; span.level > 0 && quarter < tileFanOut; ++quarter) {
        const std::size_t first = quarter * buckets;
        const TimeRange part = tile ? TimeRange{tile->edges[first], tile->edges[first + buckets]} : bounds;
        if (tile && level == exactly && range.covers(part))
            LATSCOPE_TRY(visit(span, *tile, first, first + buckets));
        else
            LATSCOPE_TRY(descend(span.child(quarter), part));
    }
    return {};
}

Result<void> TileWalk::visitMatching(TileSpan span, const Tile& tile) const {
    const auto matches = [&](std::size_t bucket) {
        const TimeRange time{tile.edges[bucket], tile.edges[bucket + 1]};
        return level == exactly ? range.holds(time.from, time.to) : range.overlaps(time);
    };
    std::size_t first = 0;
    std::size_t end = tile.buckets();
    while (first < end && !matches(first))
        ++first;
    while (first < end && !matches(end - 1))
        --end;
    return first < end ? visit(span, tile, first, end) : Result<void>();
}

} // namespace latscope
