#pragma once

#include "core/recording/bytes.h"
#include "core/recording/contents.h"

namespace latscope {

inline constexpr std::size_t maxBlockSamples = 1024;
inline constexpr std::size_t maxBlockWords = 2 * maxSampleWords;
inline constexpr std::size_t maxBlockBytes = (maxBlockWords + 4 * maxBlockSamples) * maxVarintBytes;

/// Neighbouring samples of one plan.
struct Block {
    SampleNumber origin = 0; ///< of its segment
    SampleNumber first = 0;
    std::uint64_t lostSoFar = 0; ///< in the whole recording, up to its last sample
    std::vector<std::shared_ptr<const Sample>> samples;

    [[nodiscard]] SampleNumber end() const { return first + SampleNumber(samples.size()); }
    [[nodiscard]] const Sample* find(SampleNumber number) const {
        return first <= number && number < end() ? samples[std::size_t(number - first)].get() : nullptr;
    }
};

/// What can be read of a block without its plan.
struct BlockHeader {
    SampleNumber origin = 0;
    SampleNumber first = 0;
    SampleNumber last = 0;
    std::uint64_t lostSoFar = 0;
    TimeRange time;
    WallTime wall{}; ///< of its last sample
};

/// The block must hold a sample.
BlockHeader headerOf(const Block& block);
std::string encodeBlock(const Block& block, const Plan& plan);

// Nothing if the bytes are malformed.
std::optional<BlockHeader> decodeBlockHeader(ByteReader& bytes);
std::optional<Block> decodeBlock(std::string_view bytes, const Plan& plan);

} // namespace latscope
