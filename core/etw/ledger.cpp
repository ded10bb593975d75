#include "core/etw/ledger.h"

#include "core/base/ids.h"

#include <algorithm>

namespace latscope::etw {

Ledger::Ledger(const std::vector<bool>& watched, std::size_t sources, std::int64_t ticksPerSecond)
    : sources_(sources), ticksPerSecond_(ticksPerSecond) {
    for (const bool isWatched : watched)
        pages_.push_back({.watched = isWatched});
}

Duration Ledger::between(Ticks earlier, Ticks later) const {
    const std::int64_t ticks = raw(later) - raw(earlier);
    return std::chrono::seconds(ticks / ticksPerSecond_) + Duration(1s) * (ticks % ticksPerSecond_) / ticksPerSecond_;
}

void Ledger::take(const void* eventRecord) {
    const auto decoded = decodeRecord(eventRecord, sources_);
    const std::scoped_lock lock(mutex_);
    // Each record holds totals, so a lost one takes no counts with it.
    loss_ = loss_ || std::holds_alternative<LossRecord>(decoded);
    if (const auto* record = std::get_if<SwitchRecord>(&decoded);
        record != nullptr && record->processor < pages_.size())
        enter(*record);
}

void Ledger::enter(const SwitchRecord& record) {
    Page& page = pages_[record.processor];
    if (!page.watched || (page.latest && record.time < page.latest->time))
        return;
    if (const auto before = std::exchange(page.latest, record)) {
        const Duration span = between(before->time, record.time);
        page.account.enabled += span;
        // A total that fell was reset, as by sleep, and what it counted meanwhile is unknown.
        if (std::ranges::equal(before->totals, record.totals, std::less_equal{})) {
            page.account.running += span;
            for (std::size_t i = 0; i < sources_; ++i)
                page.account.counts[i] += record.totals[i] - before->totals[i];
        }
    }
    if (mark_ && record.time >= *mark_ && !page.atMark) {
        page.atMark = page.account;
        if (--awaited_ == 0)
            complete_.notify_all();
    }
}

void Ledger::mark(Ticks time) {
    const std::scoped_lock lock(mutex_);
    sinceLastMark_ = between(mark_.value_or(time), time);
    mark_ = time;
    awaited_ = std::size_t(std::ranges::count(pages_, true, &Page::watched));
    for (Page& page : pages_)
        page.atMark.reset();
}

bool Ledger::awaitSwitches(Duration patience) {
    std::unique_lock lock(mutex_);
    return complete_.wait_for(lock, patience, [&] { return awaited_ == 0; });
}

std::vector<Account> Ledger::settle() {
    const std::scoped_lock lock(mutex_);
    std::vector<Account> accounts;
    accounts.reserve(pages_.size());
    for (Page& page : pages_) {
        Account account = page.atMark.value_or(page.account);
        if (std::exchange(page.settledUpTo, account.enabled) == account.enabled)
            page.silence += sinceLastMark_;
        account.enabled += page.silence;
        accounts.push_back(account);
    }
    return accounts;
}

bool Ledger::sawLoss() const {
    const std::scoped_lock lock(mutex_);
    return loss_;
}

} // namespace latscope::etw
