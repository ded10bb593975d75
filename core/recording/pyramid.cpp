#include "core/recording/pyramid.h"

namespace latscope {
namespace {

/// A screenful of a small plan's finest levels can be evaluated from the raw counts within a frame, and they would
/// take several times the space of those counts.
int firstLevelWorthStoring(std::size_t series) {
    return series <= 16 ? 2 : series <= 48 ? 1 : 0;
}

} // namespace

Pyramid::Pyramid(std::span<const Series> series)
    : sheets_(sheetsOf(series)), firstStoredLevel_(firstLevelWorthStoring(series.size())) {
    for (const Sheet& sheet : sheets_)
        open_.push_back({Tile(sheet.rows.size())});
}

void Pyramid::add(const Interval& interval, SampleNumber last, const Store& store) {
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
        std::vector<Tile>& levels = open_[sheet];
        levels.front().append(interval, sheets_[sheet]);
        for (std::size_t level = 0; levels[level].full(); ++level) {
            if (int(level) >= firstStoredLevel_)
                store({last, int(level), sheets_[sheet].name}, levels[level]);
            if (level + 1 == levels.size())
                levels.emplace_back(sheets_[sheet].rows.size());
            levels[level + 1].append(levels[level]);
            levels[level].clear();
        }
    }
}

} // namespace latscope
