#pragma once

#include "core/history/grid.h"
#include "core/recording/recording.h"

#include <span>

namespace latscope {

struct Query {
    Metric metric{};
    Scope scope = Scope::Cpu;
    TimeRange range; ///< may reach outside the recording
    std::size_t columns = 1;
    std::vector<Series> rows; ///< some of History::rows(), in any order; empty for all of them
};

inline constexpr std::size_t maxQueryColumns = 1 << 16;
inline constexpr std::size_t maxQueryCells = 1 << 26;

/// A recording at any zoom, for a cost in pixels and not in samples. One thread at a time: a background job makes its
/// own from recording().clone().
///
/// Series of Scope::Process have id 0 here, so that the runs of a repeated command share a row.
class History {
public:
    static constexpr std::size_t defaultCacheBytes = 128 << 20;

    explicit History(Recording recording, std::size_t cacheBytes = defaultCacheBytes);
    History(History&&) noexcept;
    History& operator=(History&&) noexcept;
    ~History();

    /// Call its refresh() to follow a live capture; the next query sees what that took in.
    [[nodiscard]] Recording& recording();
    [[nodiscard]] const Contents& contents() const;

    /// The units that have this metric under any plan, sorted by id. Empty if none has.
    std::vector<Series> rows(Metric metric, Scope scope);

    /// Fills `grid`, reusing its memory. Every interval in the range shows in some column, so no spike is lost; zoomed
    /// out, it may show a column away from its exact time. An interval wider than a column fills all that it covers.
    /// A column depends only on its own start and width, so a live view may ask for just the newest ones.
    ///
    /// With one column the cell is exact: it merges the intervals whose middle is in the range, and no others.
    Result<void> query(const Query& query, Grid& grid);
    Result<Grid> query(const Query& query);

    /// The interval that covers `time`, for a cursor to snap to; nothing outside the recording or between plans.
    Result<std::optional<TimeRange>> intervalAround(Duration time);

    /// Gives each interval in the range once, in order, with a cell for each of `series`. It reads only their metrics.
    using IntervalVisitor = std::function<void(TimeRange time, std::uint32_t lost, std::span<const Cell> cells)>;
    Result<void> scan(std::span<const Series> series, TimeRange range, const IntervalVisitor& visit,
                      const Progress& progress = {});

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace latscope
