#include "core/recording/tile.h"

#include <limits>

namespace latscope {
namespace {

constexpr float noMinimum = std::numeric_limits<float>::infinity();

template <class T, class Combine>
void combineInto(T* __restrict into, const T* __restrict from, std::size_t count, Combine combine) {
    for (std::size_t i = 0; i < count; ++i)
        into[i] = combine(into[i], from[i]);
}

} // namespace

std::vector<Sheet> sheetsOf(std::span<const Series> series) {
    // By key and not by number, so that a metric added later cannot reorder the rows of an older file.
    std::map<std::pair<Scope, std::string_view>, std::vector<std::uint32_t>> byMetric;
    for (std::uint32_t i = 0; i < series.size(); ++i)
        byMetric[{series[i].scope, infoOf(series[i].metric).key}].push_back(i);

    std::vector<Sheet> sheets;
    for (const auto& [kind, rows] : byMetric) {
        const std::string_view name = kind.first == Scope::Cpu ? kind.second : nameOf(kind.first);
        if (sheets.empty() || sheets.back().name != name)
            sheets.push_back({std::string(name)});
        sheets.back().rows.insert(sheets.back().rows.end(), rows.begin(), rows.end());
    }
    return sheets;
}

void Sums::resize(std::size_t size) {
    sum.resize(size);
    weight.resize(size);
    minimum.resize(size, noMinimum);
    maximum.resize(size, -noMinimum);
    gaps.resize(size, Gap::Offline);
}

void Sums::reserve(std::size_t size) {
    for (auto* floats : {&sum, &weight, &minimum, &maximum})
        floats->reserve(size);
    gaps.reserve(size);
}

void Sums::assign(const Sums& other, std::size_t otherAt, std::size_t count) {
    const auto copy = [=](auto& into, const auto& from) {
        into.assign(from.data() + otherAt, from.data() + otherAt + count);
    };
    for (const auto floats : {&Sums::sum, &Sums::weight, &Sums::minimum, &Sums::maximum})
        copy(this->*floats, other.*floats);
    copy(gaps, other.gaps);
}

void Sums::merge(std::size_t at, const Sums& other, std::size_t otherAt, std::size_t count) {
    const auto lesser = [](auto a, auto b) { return b < a ? b : a; };
    combineInto(sum.data() + at, other.sum.data() + otherAt, count, std::plus());
    combineInto(weight.data() + at, other.weight.data() + otherAt, count, std::plus());
    combineInto(minimum.data() + at, other.minimum.data() + otherAt, count, lesser);
    combineInto(maximum.data() + at, other.maximum.data() + otherAt, count,
                [](float a, float b) { return b > a ? b : a; });
    combineInto(gaps.data() + at, other.gaps.data() + otherAt, count, lesser);
}

std::size_t Tile::bytes() const {
    return sizeof(Tile) + tileBuckets * (sizeof(Duration) + sizeof(std::uint32_t) + rows * (4 * sizeof(float) + 1));
}

std::size_t Tile::addBucket(Duration start, Duration end, std::uint64_t lostSamples) {
    if (edges.empty()) {
        edges.push_back(start);
        cells.reserve(tileBuckets * rows);
    }
    edges.push_back(end);
    lost.push_back(std::uint32_t(std::min<std::uint64_t>(lostSamples, std::numeric_limits<std::uint32_t>::max())));
    cells.resize(buckets() * rows);
    return (buckets() - 1) * rows;
}

void Tile::append(const Interval& interval, const Sheet& sheet) {
    std::size_t cell = addBucket(interval.start, interval.end, interval.lost);
    for (const auto series : sheet.rows) {
        const Reading& reading = interval.readings[series];
        cells.sum[cell] = float(reading.sum);
        cells.weight[cell] = float(reading.weight);
        cells.gaps[cell] = reading.gap;
        if (reading.hasValue())
            cells.minimum[cell] = cells.maximum[cell] = float(reading.value());
        ++cell;
    }
}

void Tile::append(const Tile& child) {
    for (std::size_t first = 0; first < tileBuckets; first += tileFanOut) {
        std::uint64_t lostSamples = 0;
        for (std::size_t bucket = first; bucket < first + tileFanOut; ++bucket)
            lostSamples += child.lost[bucket];
        const auto cell = addBucket(child.edges[first], child.edges[first + tileFanOut], lostSamples);
        for (std::size_t bucket = first; bucket < first + tileFanOut; ++bucket)
            cells.merge(cell, child.cells, bucket * rows, rows);
    }
}

void Tile::clear() {
    edges.clear();
    lost.clear();
    cells.resize(0);
}

} // namespace latscope
