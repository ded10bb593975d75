#include "core/analysis/distribution.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace latscope {

void Distribution::add(float value) {
    if (++count_ <= mostExact_) {
        values_.push_back(value);
        return;
    }
    if (!values_.empty())
        for (const float earlier : std::exchange(values_, {}))
            addToHistogram(earlier);
    addToHistogram(value);
}

void Distribution::addToHistogram(float value) {
    constexpr std::size_t mostBins = 2048;
    if (value <= 0) {
        ++zeros_;
        return;
    }
    const auto key = [&] { return std::bit_cast<std::uint32_t>(value) >> shift_; };
    if (key() - firstKey_ >= bins_.size()) {
        firstKey_ = bins_.empty() ? key() : firstKey_;
        while (std::max<std::size_t>(firstKey_ + bins_.size(), key() + 1) - std::min(firstKey_, key()) > mostBins)
            coarsen();
        if (key() < firstKey_)
            bins_.insert(bins_.begin(), std::exchange(firstKey_, key()) - key(), 0);
        bins_.resize(std::max<std::size_t>(bins_.size(), key() - firstKey_ + 1));
    }
    ++bins_[key() - firstKey_];
}

void Distribution::coarsen() {
    std::vector<std::uint32_t> halved((firstKey_ % 2 + bins_.size() + 1) / 2);
    for (std::size_t bin = 0; bin < bins_.size(); ++bin)
        halved[(firstKey_ % 2 + bin) / 2] += bins_[bin];
    bins_ = std::move(halved);
    firstKey_ /= 2;
    ++shift_;
}

double Distribution::atRank(std::uint64_t rank) {
    if (exact()) {
        const auto nth = values_.begin() + std::ptrdiff_t(rank);
        std::ranges::nth_element(values_, nth);
        return *nth;
    }
    std::uint64_t passed = zeros_;
    for (std::uint32_t bin = 0; passed <= rank; ++bin)
        if (passed += bins_[bin]; passed > rank)
            return std::bit_cast<float>((firstKey_ + bin) << shift_ | 1U << (shift_ - 1));
    return 0;
}

double Distribution::quantile(double share) {
    const double rank = share * double(count_ - 1);
    const auto below = std::uint64_t(rank);
    return std::lerp(atRank(below), atRank(std::min(below + 1, count_ - 1)), rank - double(below));
}

} // namespace latscope
