#pragma once

#include "core/recording/block.h"

#include <mutex>

namespace latscope {

/// The samples that wait for their block to fill, shared with readers in this process. The writer lets go of them only
/// after the file has them, so a reader that looks here first and at the file second misses none.
class Unwritten {
public:
    [[nodiscard]] Block snapshot() const {
        const std::lock_guard lock(mutex_);
        return block_;
    }

    /// For the writer's thread, which is the only one that changes it.
    [[nodiscard]] const Block& block() const { return block_; }

    void add(const Sample& sample, std::uint64_t lost) {
        auto copy = std::make_shared<const Sample>(sample);
        const std::lock_guard lock(mutex_);
        block_.samples.push_back(std::move(copy));
        block_.lostSoFar += lost;
    }

    void startBlock(SampleNumber origin) {
        const std::lock_guard lock(mutex_);
        block_.origin = origin;
        block_.first = block_.end();
        block_.samples.clear();
    }

private:
    mutable std::mutex mutex_;
    Block block_;
};

} // namespace latscope
