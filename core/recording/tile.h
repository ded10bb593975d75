#pragma once

// The overview pyramid. A bucket of level L merges 4^L intervals of one plan, and a tile is 64 neighbouring buckets of
// the series of one sheet.

#include "core/metrics/reading.h"
#include "core/recording/contents.h"

#include <span>

namespace latscope {

inline constexpr std::size_t tileBuckets = 64;
inline constexpr std::size_t tileFanOut = 4;

constexpr SampleNumber intervalsPerBucket(int level) {
    return SampleNumber{1} << (2 * level);
}
constexpr SampleNumber intervalsPerTile(int level) {
    return SampleNumber{tileBuckets} * intervalsPerBucket(level);
}

/// Series that are stored together: one metric of all CPUs, or everything of another scope.
struct Sheet {
    std::string name;
    std::vector<std::uint32_t> rows; ///< indices of series, sorted by metric key and then by unit
};
std::vector<Sheet> sheetsOf(std::span<const Series> series);

struct TileKey {
    SampleNumber last = 0; ///< the sample that ends it
    int level = 0;
    std::string_view sheet;
};

/// Sums that merge by adding, as parallel arrays so that merging vectorises.
struct Sums {
    std::vector<float> sum;
    std::vector<float> weight;
    std::vector<float> minimum; ///< infinity where no interval has a value
    std::vector<float> maximum;
    std::vector<Gap> gaps; ///< the mildest among the intervals

    /// New entries are empty.
    void resize(std::size_t size);
    void reserve(std::size_t size);
    void assign(const Sums& other, std::size_t otherAt, std::size_t count);
    void merge(std::size_t at, const Sums& other, std::size_t otherAt, std::size_t count);
};

struct Tile {
    std::size_t rows = 0;
    std::vector<Duration> edges;     ///< one more than the buckets
    std::vector<std::uint32_t> lost; ///< for each bucket
    Sums cells;                      ///< bucket after bucket

    explicit Tile(std::size_t rowCount) : rows(rowCount) {}

    [[nodiscard]] std::size_t buckets() const { return lost.size(); }
    [[nodiscard]] bool full() const { return buckets() == tileBuckets; }
    /// The memory that it takes when full.
    [[nodiscard]] std::size_t bytes() const;

    /// Adds a bucket to a tile of level 0.
    void append(const Interval& interval, const Sheet& sheet);
    /// Adds a full tile of the level below, as a quarter of this one.
    void append(const Tile& child);
    void clear();

private:
    std::size_t addBucket(Duration start, Duration end, std::uint64_t lostSamples);
};

/// The tile must be full.
std::string encodeTile(const Tile& tile, const TileKey& key);
std::size_t maxEncodedTileBytes(std::size_t rows);
/// Nothing if the bytes are malformed, or are those of another tile.
std::optional<Tile> decodeTile(std::string_view bytes, const TileKey& key, std::size_t rows);

} // namespace latscope
