#include "core/history/history.h"

#include "core/history/tile_walk.h"

#include <cmath>

namespace latscope {
namespace {

/// The rows that a query wants from one sheet.
struct Picks {
    std::uint32_t sheet = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rows; ///< in the sheet, and in the answer
};

std::vector<Picks> pickRows(const Layout& layout, std::span<const Series> series) {
    std::vector<Picks> picks(layout.sheets.size());
    for (std::uint32_t i = 0; i < series.size(); ++i) {
        if (const auto* place = layout.find(series[i])) {
            picks[place->sheet].sheet = place->sheet;
            picks[place->sheet].rows.emplace_back(place->row, i);
        }
    }
    std::erase_if(picks, [](const Picks& sheet) { return sheet.rows.empty(); });
    return picks;
}

Cell cellOf(const Sums& sums, std::size_t at) {
    const float weight = sums.weight[at];
    Cell cell{weight > 0 ? sums.sum[at] / weight : 0, sums.minimum[at], sums.maximum[at], weight, sums.gaps[at], true};
    if (cell.gap != Gap::None)
        cell.minimum = cell.maximum = 0;
    if (!std::isfinite(cell.mean + cell.minimum + cell.maximum + weight))
        return {.gap = Gap::CounterGlitch, .recorded = true};
    return cell;
}

/// The coarsest level whose buckets fit a column. With many rows they may be two columns wide, which no heat map
/// shows and which halves the work.
int levelFor(Duration interval, double columnNanoseconds, std::size_t rows) {
    constexpr int highest = 20;
    const double widest = columnNanoseconds * (rows > 32 ? 2 : 1);
    int level = 0;
    while (level < highest && double(interval.count()) * double(intervalsPerBucket(level + 1)) <= widest)
        ++level;
    return level;
}

/// Merges buckets that come in time order into the columns of a grid.
class ColumnFiller {
public:
    ColumnFiller(Grid& grid, const Picks& picks)
        : grid_(grid), picks_(picks), width_(double(grid.range.length().count()) / double(grid.columns)),
          firstRow_(std::ranges::min(picks.rows).first), rows_(std::ranges::max(picks.rows).first - firstRow_ + 1) {}

    /// A bucket shows in each column whose centre it covers, or else in the one that holds its own.
    void add(const Tile& tile, std::size_t bucket) {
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
        column_ = std::size_t(first);
        columns_ = std::size_t(last - first) + 1;
        sums_.resize(rows_);
        sums_.merge(0, tile.cells, bucket * tile.rows + firstRow_, rows_);
        lost_ += tile.lost[bucket];
        if (columns_ > 1)
            flush();
    }

    void flush() {
        const std::size_t stride = grid_.rows.size();
        for (std::size_t column = column_; column < column_ + columns_; ++column)
            grid_.lost[column] += lost_;
        for (std::size_t i = 0; columns_ > 0 && i < picks_.rows.size(); ++i)
            finished_[i] = cellOf(sums_, picks_.rows[i].first - firstRow_);
        for (std::size_t column = column_; column < column_ + columns_; ++column) {
            Cell* cells = &grid_.cells[column * stride];
            for (std::size_t i = 0; i < picks_.rows.size(); ++i) {
                if (Cell& cell = cells[picks_.rows[i].second]; cell.recorded)
                    cell.merge(finished_[i]);
                else
                    cell = finished_[i];
            }
        }
        sums_.resize(0);
        columns_ = lost_ = 0;
    }

private:
    Grid& grid_;
    const Picks& picks_;
    double width_;
    std::size_t firstRow_;
    std::size_t rows_;
    Sums sums_;
    std::vector<Cell> finished_ = std::vector<Cell>(picks_.rows.size());
    std::uint32_t lost_ = 0;
    std::size_t column_ = 0;
    std::size_t columns_ = 0; ///< that the sums are for
};

Result<void> checkQuery(const Query& query) {
    constexpr Duration century = 876'000h;
    if (query.columns == 0 || query.columns > maxQueryColumns)
        return failure("a view has from 1 to {} columns", maxQueryColumns);
    if (query.range.from < -century || (query.columns > 1 && query.range.to > century))
        return failure("a view must lie within a century of the recording");
    return {};
}

} // namespace

class History::State : public TileSource {
public:
    using TileSource::TileSource;

    /// Reads the same level 0 tile of each sheet, and gives its intervals `first` up to `end`.
    Result<void> scanTile(const Segment& segment, TileSpan span, std::span<const Picks> picks,
                          std::pair<std::size_t, std::size_t> buckets, std::span<Cell> cells,
                          const IntervalVisitor& visit) {
        std::vector<TilePointer> tiles;
        for (const Picks& sheet : picks) {
            auto loaded = tile(segment, span, sheet.sheet);
            LATSCOPE_TRY(loaded);
            if (!*loaded)
                return {};
            tiles.push_back(*std::move(loaded));
        }
        for (std::size_t bucket = buckets.first; bucket < buckets.second; ++bucket) {
            for (std::size_t i = 0; i < picks.size(); ++i) {
                for (const auto& [row, index] : picks[i].rows) {
                    Cell& cell = cells[index] = cellOf(tiles[i]->cells, bucket * tiles[i]->rows + row);
                    cell.mean = cell.hasValue() ? cell.minimum : cell.mean; // spares it a rounding
                }
            }
            visit({tiles[0]->edges[bucket], tiles[0]->edges[bucket + 1]}, tiles[0]->lost[bucket], cells);
        }
        return {};
    }
};

History::History(Recording recording, std::size_t cacheBytes)
    : state_(std::make_unique<State>(std::move(recording), cacheBytes)) {}
History::History(History&&) noexcept = default;
History& History::operator=(History&&) noexcept = default;
History::~History() = default;

Recording& History::recording() {
    return state_->recording;
}

const Contents& History::contents() const {
    return state_->recording.contents();
}

std::vector<Series> History::rows(Metric metric, Scope scope) {
    std::vector<Series> all;
    for (const Segment& segment : contents().segments) {
        const auto known = std::ptrdiff_t(all.size());
        const auto& series = state_->layoutOf(segment).series;
        std::copy_if(std::ranges::lower_bound(series, scope, {}, &Series::scope),
                     std::ranges::upper_bound(series, scope, {}, &Series::scope), std::back_inserter(all),
                     [=](const Series& one) { return one.metric == metric; });
        std::inplace_merge(all.begin(), all.begin() + known, all.end());
        all.erase(std::unique(all.begin(), all.end()), all.end());
    }
    return all;
}

Result<void> History::query(const Query& query, Grid& grid) {
    LATSCOPE_TRY(checkQuery(query));
    grid.range = query.range;
    grid.columns = query.columns;
    grid.rows = query.rows.empty() ? rows(query.metric, query.scope) : query.rows;
    grid.cells.assign(grid.rows.size() * grid.columns, Cell());
    grid.lost.assign(grid.columns, 0);
    if (grid.columns == 1)
        grid.range.to = std::min(grid.range.to, std::max(contents().extent.to, grid.range.from) + 1ns);
    const double width = double(grid.range.length().count()) / double(grid.columns);

    for (const Segment& segment : contents().segments) {
        if (width <= 0 || !query.range.overlaps(segment.time))
            continue;
        const Layout& layout = state_->layoutOf(segment);
        for (const Picks& picks : pickRows(layout, grid.rows)) {
            const int level = levelFor(segment.plan->request.interval, width, layout.sheets[picks.sheet].rows.size());
            ColumnFiller filler(grid, picks);
            const auto fill = [&](TileSpan, const Tile& tile, std::size_t first, std::size_t end) -> Result<void> {
                for (std::size_t bucket = first; bucket < end; ++bucket)
                    filler.add(tile, bucket);
                return {};
            };
            TileWalk walk{*state_, segment, picks.sheet, grid.range, grid.columns == 1 ? TileWalk::exactly : level,
                          fill};
            LATSCOPE_TRY(walk.run());
            filler.flush();
        }
    }
    grid.range = query.range;
    return {};
}

Result<Grid> History::query(const Query& query) {
    Grid grid;
    LATSCOPE_TRY(this->query(query, grid));
    return grid;
}

Result<std::optional<TimeRange>> History::intervalAround(Duration time) {
    std::optional<TimeRange> found;
    const auto note = [&](TileSpan, const Tile& tile, std::size_t first, std::size_t) -> Result<void> {
        found = {tile.edges[first], tile.edges[first + 1]};
        return {};
    };
    for (const Segment& segment : contents().segments) {
        if (time < segment.time.from || time >= segment.time.to)
            continue;
        // Every sheet has the times, and the last is a small one.
        if (const auto sheets = std::uint32_t(state_->layoutOf(segment).sheets.size()); sheets > 0)
            LATSCOPE_TRY((TileWalk{*state_, segment, sheets - 1, {time, time + 1ns}, 0, note}.run()));
    }
    return found;
}

Result<void> History::scan(std::span<const Series> series, TimeRange range, const IntervalVisitor& visit,
                           const Progress& progress) {
    const TimeRange whole = range.within(contents().extent);
    const IntervalVisitor visitHeld = [&](TimeRange time, std::uint32_t lost, std::span<const Cell> cells) {
        if (range.holds(time.from, time.to))
            visit(time, lost, cells);
    };
    for (const Segment& segment : contents().segments) {
        const auto picks =
            range.overlaps(segment.time) ? pickRows(state_->layoutOf(segment), series) : std::vector<Picks>();
        if (picks.empty())
            continue;
        std::vector<Cell> cells(series.size());
        const auto read = [&](TileSpan span, const Tile& tile, std::size_t first, std::size_t end) -> Result<void> {
            LATSCOPE_TRY(state_->scanTile(segment, span, picks, {first, end}, cells, visitHeld));
            return reportProgress(progress, whole.shareBefore(tile.edges[end]));
        };
        LATSCOPE_TRY((TileWalk{*state_, segment, picks.front().sheet, range, 0, read}.run()));
    }
    return {};
}

} // namespace latscope
