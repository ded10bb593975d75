#include "core/history/history.h"

#include "core/history/column_filler.h"
#include "core/history/tile_walk.h"

namespace latscope {
namespace {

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
            for (std::size_t i = 0; i < picks.size(); ++i)
                fillCells(cells.data(), picks[i], tiles[i]->cells, std::ptrdiff_t(bucket * tiles[i]->rows));
            for (Cell& cell : cells)
                cell.mean = cell.hasValue() ? cell.minimum : cell.mean; // spares it a rounding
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
    auto wanted = query.rows.empty() ? rows(query.metric, query.scope) : query.rows;
    if (wanted.size() * query.columns > maxQueryCells)
        return failure("a view of {} rows and {} columns is past the limit of {} cells", wanted.size(), query.columns,
                       maxQueryCells);
    grid.range = query.range;
    grid.columns = query.columns;
    grid.rows = std::move(wanted);
    if (grid.columns == 1)
        grid.range.to = std::min(grid.range.to, std::max(contents().extent.to, grid.range.from) + 1ns);
    const double width = double(grid.range.length().count()) / double(grid.columns);

    ColumnFiller filler(grid);
    for (const Segment& segment : contents().segments) {
        if (width <= 0 || !query.range.overlaps(segment.time))
            continue;
        const Layout& layout = state_->layoutOf(segment);
        for (const Picks& picks : pickRows(layout, grid.rows)) {
            const int level = levelFor(segment.plan->request.interval, width, layout.sheets[picks.sheet].rows.size());
            filler.begin(picks);
            const auto fill = [&](TileSpan, const Tile& tile, std::size_t first, std::size_t end) -> Result<void> {
                for (std::size_t bucket = first; bucket < end; ++bucket)
                    filler.add(tile, bucket);
                return {};
            };
            TileWalk walk{*state_, segment, picks.sheet, grid.range, grid.columns == 1 ? TileWalk::exactly : level,
                          fill};
            const auto walked = walk.run();
            filler.flush();
            if (!walked)
                grid = {};
            LATSCOPE_TRY(walked);
        }
    }
    filler.finish();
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
