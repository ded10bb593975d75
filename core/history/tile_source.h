#pragma once

#include "core/metrics/interval_stream.h"
#include "core/recording/recording.h"
#include "core/recording/tile.h"

#include <list>

namespace latscope {

/// Where a segment's series lie among its tiles.
struct Layout {
    struct Place {
        std::uint32_t sheet = 0;
        std::uint32_t row = 0;
    };

    explicit Layout(const Plan& plan);

    /// Null if the plan lacks it.
    [[nodiscard]] const Place* find(const Series& wanted) const;

    std::vector<Series> series; ///< sorted; a process has id 0
    std::vector<Place> places;  ///< parallel to `series`
    std::vector<Sheet> sheets;
};

/// The intervals of one tile, which may reach past either end of what its segment holds.
struct TileSpan {
    SampleNumber first = 0;
    int level = 0;

    [[nodiscard]] SampleNumber last() const { return first + intervalsPerTile(level); }
    [[nodiscard]] TileSpan child(std::size_t quarter) const {
        return {first + SampleNumber(quarter) * intervalsPerTile(level - 1), level - 1};
    }
    [[nodiscard]] bool touches(const Segment& segment) const { return first < segment.last && segment.first < last(); }
    [[nodiscard]] bool liesIn(const Segment& segment) const { return segment.first <= first && last() <= segment.last; }
};

/// Gives any tile: from a bounded cache, from the file, or else built from the level below and in the end from the raw
/// counts. So it does not matter which tiles the writer chose to store, or lived to store.
class TileSource {
public:
    using TilePointer = std::shared_ptr<const Tile>;

    TileSource(Recording opened, std::size_t cacheBytes) : recording(std::move(opened)), budget_(cacheBytes) {}

    const Layout& layoutOf(const Segment& segment);

    /// Above level 0 the span must lie in the segment. Null if a spool has just dropped those samples.
    Result<TilePointer> tile(const Segment& segment, TileSpan span, std::uint32_t sheet);

    Recording recording;

private:
    /// A tile's first sample that is held, its level and its sheet.
    using Key = std::tuple<SampleNumber, int, std::uint32_t>;
    using Entries = std::list<std::pair<Key, TilePointer>>;

    /// The level 0 tiles that were last evaluated. A live capture extends them a sample at a time.
    struct Evaluated {
        SampleNumber origin = -1;
        SampleNumber first = -1;
        SampleNumber next = 0;
        IntervalStream stream;
        std::vector<std::shared_ptr<Tile>> tiles;
    };

    Result<TilePointer> mergeChildren(const Segment& segment, TileSpan span, std::uint32_t sheet);
    Result<TilePointer> evaluate(const Segment& segment, SampleNumber first, SampleNumber last, std::uint32_t sheet);
    TilePointer remember(const Key& key, TilePointer tile);

    std::map<SampleNumber, Layout> layouts_;
    Evaluated evaluated_;
    Entries entries_; ///< the most recently used first
    std::map<Key, Entries::iterator> index_;
    std::size_t used_ = 0;
    std::size_t budget_;
};

} // namespace latscope
