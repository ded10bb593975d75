#include "core/history/tile_source.h"

namespace latscope {

Layout::Layout(const Plan& plan) : series(Evaluator(plan).series()), places(series.size()), sheets(sheetsOf(series)) {
    for (Series& one : series)
        one.id = one.scope == Scope::Process ? 0 : one.id;
    for (std::uint32_t sheet = 0; sheet < sheets.size(); ++sheet)
        for (std::uint32_t row = 0; row < sheets[sheet].rows.size(); ++row)
            places[sheets[sheet].rows[row]] = {sheet, row};
}

const Layout::Place* Layout::find(const Series& wanted) const {
    const auto found = std::ranges::lower_bound(series, wanted);
    return found != series.end() && *found == wanted ? &places[std::size_t(found - series.begin())] : nullptr;
}

const Layout& TileSource::layoutOf(const Segment& segment) {
    return layouts_.try_emplace(segment.origin, *segment.plan).first->second;
}

Result<TileSource::TilePointer> TileSource::tile(const Segment& segment, TileSpan span, std::uint32_t sheet) {
    const auto first = std::max(span.first, segment.first);
    const auto last = std::min(span.last(), segment.last);
    const Key key{first, span.level, sheet};
    if (const auto cached = index_.find(key); cached != index_.end()) {
        entries_.splice(entries_.begin(), entries_, cached->second);
        if (const TilePointer& tile = cached->second->second;
            tile->full() || SampleNumber(tile->buckets()) == last - first)
            return tile;
    }
    if (span.liesIn(segment)) {
        const Sheet& stored = layoutOf(segment).sheets[sheet];
        auto read = recording.storedTile({last, span.level, stored.name}, stored.rows.size());
        LATSCOPE_TRY(read);
        if (auto& found = *read)
            return remember(key, std::make_shared<const Tile>(std::move(*found)));
    }
    return span.level == 0 ? evaluate(segment, first, last, sheet) : mergeChildren(segment, span, sheet);
}

Result<TileSource::TilePointer> TileSource::mergeChildren(const Segment& segment, TileSpan span, std::uint32_t sheet) {
    auto merged = std::make_shared<Tile>(layoutOf(segment).sheets[sheet].rows.size());
    for (std::size_t quarter = 0; quarter < tileFanOut; ++quarter) {
        auto child = tile(segment, span.child(quarter), sheet);
        if (!child || !*child)
            return child;
        merged->append(**child);
    }
    return remember({span.first, span.level, sheet}, std::move(merged));
}

Result<TileSource::TilePointer> TileSource::evaluate(const Segment& segment, SampleNumber first, SampleNumber last,
                                                     std::uint32_t sheet) {
    const auto& sheets = layoutOf(segment).sheets;
    Evaluated& work = evaluated_;
    if (std::exchange(work.origin, segment.origin) != segment.origin)
        work.stream.start(*segment.plan);
    if (std::exchange(work.first, -1) != first) {
        work.next = first;
        work.tiles.clear();
        for (const Sheet& each : sheets)
            work.tiles.push_back(std::make_shared<Tile>(each.rows.size()));
    }
    for (; work.next <= last; ++work.next) {
        const auto sample = recording.sample(segment, work.next);
        LATSCOPE_TRY(sample);
        if (*sample == nullptr)
            return TilePointer();
        const Interval* interval = work.stream.advance(**sample);
        if (work.next == first)
            continue;
        if (interval == nullptr)
            return recording.damaged("its samples are out of order");
        for (std::size_t i = 0; i < sheets.size(); ++i)
            work.tiles[i]->append(*interval, sheets[i]);
    }
    work.first = first;
    for (std::uint32_t i = 0; i < sheets.size(); ++i)
        remember({first, 0, i}, work.tiles[i]);
    return work.tiles[sheet];
}

TileSource::TilePointer TileSource::remember(const Key& key, TilePointer tile) {
    const auto forget = [this](Entries::iterator entry) {
        used_ -= entry->second->bytes();
        index_.erase(entry->first);
        entries_.erase(entry);
    };
    if (const auto older = index_.find(key); older != index_.end())
        forget(older->second);
    used_ += tile->bytes();
    entries_.emplace_front(key, tile);
    index_[key] = entries_.begin();
    while (used_ > budget_)
        forget(std::prev(entries_.end()));
    return tile;
}

} // namespace latscope
