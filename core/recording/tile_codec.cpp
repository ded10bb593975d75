#include "core/recording/bytes.h"
#include "core/recording/tile.h"

#include <bit>
#include <limits>

namespace latscope {
namespace {

// The stored numbers of the gaps are those of the enum.
static_assert(namesOf(Gap{}) ==
                  names("none", "low_traffic", "not_scheduled", "not_sampled", "counter_glitch", "offline"),
              "a change here is a change of the recording format");

/// Byte by byte, so that the signs and exponents, which repeat, lie together.
void appendPlanes(std::string& out, const std::vector<float>& values) {
    const auto count = values.size();
    out.resize(out.size() + count * sizeof(float));
    char* __restrict planes = out.data() + out.size() - count * sizeof(float);
    const float* __restrict floats = values.data();
    for (std::size_t byte = 0; byte < sizeof(float); ++byte)
        for (std::size_t i = 0; i < count; ++i)
            planes[byte * count + i] = char(std::bit_cast<std::uint32_t>(floats[i]) >> (8 * byte));
}

void readPlanes(std::string_view& bytes, std::vector<float>& values, std::size_t count) {
    values.resize(count);
    const auto* __restrict planes = reinterpret_cast<const std::uint8_t*>(bytes.data());
    float* __restrict floats = values.data();
    for (std::size_t i = 0; i < count; ++i)
        floats[i] = std::bit_cast<float>(std::uint32_t{planes[i]} | std::uint32_t{planes[count + i]} << 8 |
                                         std::uint32_t{planes[2 * count + i]} << 16 |
                                         std::uint32_t{planes[3 * count + i]} << 24);
    bytes.remove_prefix(count * sizeof(float));
}

std::string tileHeading(const TileKey& key, std::size_t rows) {
    std::string heading;
    appendVarints(heading, {std::uint64_t(key.last), std::uint64_t(key.level), rows, key.sheet.size()});
    return heading.append(key.sheet);
}

/// At level 0 a cell is one interval, so its value, which is stored in place of the sum, gives the other three.
std::vector<float> valuesOfIntervals(const Sums& cells) {
    std::vector<float> values = cells.minimum;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (cells.gaps[i] != Gap::None)
            values[i] = cells.weight[i] > 0 ? cells.sum[i] / cells.weight[i] : 0;
    return values;
}

void expandIntervals(Sums& cells) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    cells.minimum = cells.maximum = cells.sum;
    for (std::size_t i = 0; i < cells.sum.size(); ++i)
        cells.sum[i] *= cells.weight[i];
    for (std::size_t i = 0; i < cells.sum.size(); ++i) {
        const bool valued = cells.gaps[i] == Gap::None;
        cells.minimum[i] = valued ? cells.minimum[i] : infinity;
        cells.maximum[i] = valued ? cells.maximum[i] : -infinity;
    }
}

bool readBucketTimes(ByteReader& reader, Tile& tile) {
    tile.edges = {Duration(reader.bounded(maxStoredNanoseconds))};
    for (std::size_t bucket = 0; bucket < tileBuckets; ++bucket) {
        const auto room = maxStoredNanoseconds - std::uint64_t(tile.edges.back().count());
        tile.edges.push_back(tile.edges.back() + Duration(reader.bounded(room)));
        tile.lost.push_back(std::uint32_t(reader.bounded(std::numeric_limits<std::uint32_t>::max())));
    }
    return reader.ok();
}

} // namespace

std::string encodeTile(const Tile& tile, const TileKey& key) {
    std::string bytes = tileHeading(key, tile.rows);
    bytes.reserve(maxEncodedTileBytes(tile.rows));
    appendVarints(bytes, {std::uint64_t(tile.edges.front().count())});
    for (std::size_t bucket = 0; bucket < tileBuckets; ++bucket)
        appendVarints(bytes, {std::uint64_t((tile.edges[bucket + 1] - tile.edges[bucket]).count()), tile.lost[bucket]});

    bytes.append(reinterpret_cast<const char*>(tile.cells.gaps.data()), tile.cells.gaps.size());
    appendPlanes(bytes, tile.cells.weight);
    if (key.level == 0)
        appendPlanes(bytes, valuesOfIntervals(tile.cells));
    else
        for (const auto* values : {&tile.cells.sum, &tile.cells.minimum, &tile.cells.maximum})
            appendPlanes(bytes, *values);
    return bytes;
}

std::size_t maxEncodedTileBytes(std::size_t rows) {
    return 256 + tileBuckets * (2 * maxVarintBytes + rows * (1 + 4 * sizeof(float)));
}

std::optional<Tile> decodeTile(std::string_view bytes, const TileKey& key, std::size_t rows) {
    const auto heading = tileHeading(key, rows);
    if (!bytes.starts_with(heading))
        return std::nullopt;
    ByteReader reader(bytes.substr(heading.size()));
    Tile tile(rows);
    const auto count = tileBuckets * rows;
    if (!readBucketTimes(reader, tile) ||
        reader.rest().size() != count * (1 + (key.level == 0 ? 2 : 4) * sizeof(float)))
        return std::nullopt;

    bytes = reader.rest();
    const auto* gaps = reinterpret_cast<const Gap*>(bytes.data());
    tile.cells.gaps.assign(gaps, gaps + count);
    bytes.remove_prefix(count);
    std::uint8_t worst = 0;
    for (const Gap gap : tile.cells.gaps)
        worst = std::max(worst, raw(gap));
    if (worst > raw(Gap::Offline))
        return std::nullopt;

    readPlanes(bytes, tile.cells.weight, count);
    readPlanes(bytes, tile.cells.sum, count);
    if (key.level == 0) {
        expandIntervals(tile.cells);
    } else {
        readPlanes(bytes, tile.cells.minimum, count);
        readPlanes(bytes, tile.cells.maximum, count);
    }
    return tile;
}

} // namespace latscope
