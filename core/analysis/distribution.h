#pragma once

#include <cstdint>
#include <vector>

namespace latscope {

/// Quantiles in bounded memory: exact up to a number of values, and then from a histogram of at most 2,048 bins that
/// rise by a factor. That is within 0.1% where the values span a factor of 16, and within 1% up to a factor of 10^9.
class Distribution {
public:
    explicit Distribution(std::size_t mostExact) : mostExact_(mostExact) {}

    void add(float value);
    [[nodiscard]] bool exact() const { return count_ <= mostExact_; }
    /// Interpolated between neighbouring ranks, as NumPy and R do by default. There must be a value.
    [[nodiscard]] double quantile(double share);

private:
    void addToHistogram(float value);
    void coarsen();
    [[nodiscard]] double atRank(std::uint64_t rank);

    std::size_t mostExact_;
    std::uint64_t count_ = 0;
    std::vector<float> values_;
    std::uint64_t zeros_ = 0;
    unsigned shift_ = 14; ///< a bin's key is a float's bits without this many of the lowest
    std::uint32_t firstKey_ = 0;
    std::vector<std::uint32_t> bins_;
};

} // namespace latscope
