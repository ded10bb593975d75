#include "ui/tracks/columns.h"

namespace latscope {
namespace {

/// Moves the elements so that the one at `shift` comes first, and makes room for `size`.
template <class T>
void slide(std::vector<T>& values, std::int64_t shift, std::size_t size) {
    if (shift > 0)
        values.erase(values.begin(), values.begin() + shift);
    else
        values.insert(values.begin(), std::size_t(-shift), T{});
    values.resize(size);
}

} // namespace

Columns::Columns(std::vector<Series> rows, double pixels) : pixels_(pixels) {
    if (rows.empty())
        return;
    query_.metric = rows.front().metric;
    query_.scope = rows.front().scope;
    query_.rows = std::move(rows);
}

Result<void> Columns::load(const PaintFrame& frame) {
    const Duration step = std::max(frame.axis.span(pixels_), Duration(1));
    const std::int64_t first = frame.axis.range.from / step;
    const std::int64_t end = std::max(first, (std::min(frame.axis.range.to, frame.horizon) + step - 1ns) / step);
    const std::int64_t keptFrom = std::max(first, first_);
    const std::int64_t keptTo = std::min({end, settled_, first_ + std::int64_t(size())});
    const bool keeps = step == step_ && keptFrom < keptTo;

    if (keeps) {
        slide(cells_, (first - first_) * std::ssize(rows()), std::size_t(end - first) * rows().size());
        slide(lost_, first - first_, std::size_t(end - first));
    } else {
        lost_.resize(std::size_t(end - first));
    }
    step_ = step;
    first_ = first;
    settled_ = first;
    auto fetched = fetch(frame.history, first, keeps ? keptFrom : end);
    if (fetched && keeps)
        fetched = fetch(frame.history, keptTo, end);
    if (!fetched) {
        lost_.clear();
        return fetched;
    }
    const Contents& contents = frame.contents();
    settled_ = contents.finished ? end : contents.extent.to / step - 2;
    return {};
}

Result<void> Columns::fetch(History& history, std::int64_t from, std::int64_t to) {
    if (from >= to || rows().empty())
        return {};
    query_.range = {from * step_, to * step_};
    // One column would be the exact kind of query, which places intervals differently.
    query_.columns = std::size_t(std::max<std::int64_t>(to - from, 2));
    query_.range.to = query_.range.from + std::int64_t(query_.columns) * step_;
    LATSCOPE_TRY(history.query(query_, fetched_));
    const auto count = std::size_t(to - from);
    std::copy_n(fetched_.lost.begin(), count, lost_.begin() + (from - first_));
    if (count == size())
        cells_.swap(fetched_.cells);
    else
        std::copy_n(fetched_.cells.begin(), count * rows().size(),
                    cells_.begin() + (from - first_) * std::ssize(rows()));
    return {};
}

TimeRange Columns::timeOf(std::size_t column) const {
    const Duration from = (first_ + std::int64_t(column)) * step_;
    return {from, from + step_};
}

std::size_t Columns::columnAt(Duration time) const {
    return std::size_t(std::clamp<std::int64_t>(time / step_ - first_, 0, std::int64_t(size()) - 1));
}

} // namespace latscope
