#include "core/recording/block.h"

#include <span>

namespace latscope {
namespace {

// A sample is stored as a row of columns: these three, and then its words.
constexpr std::size_t tickColumn = 0;
constexpr std::size_t wallColumn = 1;
constexpr std::size_t timeColumn = 2;
constexpr std::size_t leadingColumns = 3;

constexpr std::uint64_t latestWallMilliseconds = 253'402'300'799'999; // the end of the year 9999

/// For each column, the earlier one whose steps predict its own; or itself, where its own last step does. Enabled
/// times move with each other and a running time with its enabled time, so most of them cost a byte or two.
std::vector<std::size_t> predictorsOf(const Plan& plan) {
    std::vector<std::size_t> predictors(leadingColumns + plan.wordCount());
    for (std::size_t column = 0; column < predictors.size(); ++column)
        predictors[column] = column;
    std::size_t site = leadingColumns;
    std::size_t lastEnabled = timeColumn;
    for (const Bank& bank : plan.banks) {
        const auto wordsPerSite = bank.wordsPerSite();
        for (std::size_t i = 0; i < bank.sites.size(); ++i, site += wordsPerSite) {
            std::size_t enabled = site;
            for (const EventGroup& group : bank.groups) {
                predictors[enabled] = std::exchange(lastEnabled, enabled);
                predictors[enabled + 1] = enabled;
                enabled += timeWords + group.size();
            }
        }
    }
    return predictors;
}

/// The steps of each column from sample to sample. A column's first step is from zero.
class Steps {
public:
    Steps(const Plan& plan, std::size_t samples)
        : predictors_(predictorsOf(plan)), samples_(samples), steps_(predictors_.size() * samples) {}

    [[nodiscard]] std::size_t columns() const { return predictors_.size(); }
    std::uint64_t& at(std::size_t column, std::size_t sample) { return steps_[column * samples_ + sample]; }
    std::uint64_t predicted(std::size_t column, std::size_t sample) {
        if (predictors_[column] != column)
            return at(predictors_[column], sample);
        return sample < 2 ? 0 : at(column, sample - 1);
    }

private:
    std::vector<std::size_t> predictors_;
    std::size_t samples_;
    std::vector<std::uint64_t> steps_;
};

constexpr std::uint64_t zigzag(std::uint64_t difference) {
    return (difference << 1) ^ (0 - (difference >> 63));
}

constexpr std::uint64_t unzigzag(std::uint64_t stored) {
    return (stored >> 1) ^ (0 - (stored & 1));
}

void flatten(const Sample& sample, std::vector<std::uint64_t>& row) {
    row[tickColumn] = sample.tick;
    row[wallColumn] = std::uint64_t(sample.wall.time_since_epoch().count());
    row[timeColumn] = std::uint64_t(sample.time.count());
    std::ranges::copy(sample.words, row.begin() + leadingColumns);
}

std::shared_ptr<const Sample> unflatten(std::span<const std::uint64_t> row, PlanId plan) {
    if (row[timeColumn] > maxStoredNanoseconds || row[wallColumn] > latestWallMilliseconds)
        return nullptr;
    return std::make_shared<const Sample>(Sample{plan,
                                                 row[tickColumn],
                                                 Duration(row[timeColumn]),
                                                 WallTime(std::chrono::milliseconds(row[wallColumn])),
                                                 {row.begin() + leadingColumns, row.end()}});
}

} // namespace

BlockHeader headerOf(const Block& block) {
    return {block.origin,
            block.first,
            block.end() - 1,
            block.lostSoFar,
            {block.samples.front()->time, block.samples.back()->time},
            block.samples.back()->wall};
}

std::string encodeBlock(const Block& block, const Plan& plan) {
    const auto count = block.samples.size();
    Steps steps(plan, count);
    std::vector<std::uint64_t> row(steps.columns());
    std::vector<std::uint64_t> previous(steps.columns());
    for (std::size_t sample = 0; sample < count; ++sample, row.swap(previous)) {
        flatten(*block.samples[sample], row);
        for (std::size_t column = 0; column < row.size(); ++column)
            steps.at(column, sample) = row[column] - previous[column];
    }

    const BlockHeader header = headerOf(block);
    std::string bytes;
    appendVarints(bytes, {std::uint64_t(header.origin), std::uint64_t(header.first), count - 1, header.lostSoFar,
                          std::uint64_t(header.time.from.count()), std::uint64_t(header.time.to.count()),
                          std::uint64_t(header.wall.time_since_epoch().count())});
    const auto headerBytes = bytes.size();
    bytes.resize(headerBytes + steps.columns() * count * maxVarintBytes);
    char* out = bytes.data() + headerBytes;
    for (std::size_t column = 0; column < steps.columns(); ++column)
        for (std::size_t sample = 0; sample < count; ++sample)
            out = putVarint(out, zigzag(steps.at(column, sample) - steps.predicted(column, sample)));
    bytes.resize(std::size_t(out - bytes.data()));
    return bytes;
}

std::optional<BlockHeader> decodeBlockHeader(ByteReader& bytes) {
    BlockHeader header;
    header.origin = bytes.bounded(maxSampleNumber);
    header.first = bytes.bounded(maxSampleNumber);
    header.last = header.first + bytes.bounded(maxBlockSamples - 1);
    header.lostSoFar = bytes.varint();
    header.time.from = Duration(bytes.bounded(maxStoredNanoseconds));
    header.time.to = Duration(bytes.bounded(maxStoredNanoseconds));
    header.wall = WallTime(std::chrono::milliseconds(bytes.bounded(latestWallMilliseconds)));
    if (!bytes.ok() || header.origin > header.first || header.time.from > header.time.to)
        return std::nullopt;
    return header;
}

std::optional<Block> decodeBlock(std::string_view bytes, const Plan& plan) {
    ByteReader reader(bytes);
    const auto header = decodeBlockHeader(reader);
    if (!header)
        return std::nullopt;
    const auto count = std::size_t(header->last - header->first + 1);
    if (count * plan.wordCount() > std::min(maxBlockWords, bytes.size()))
        return std::nullopt;

    Steps steps(plan, count);
    for (std::size_t column = 0; column < steps.columns(); ++column)
        for (std::size_t sample = 0; sample < count; ++sample)
            steps.at(column, sample) = unzigzag(reader.varint()) + steps.predicted(column, sample);
    if (!reader.ok() || !reader.rest().empty())
        return std::nullopt;

    Block block{header->origin, header->first, header->lostSoFar};
    std::vector<std::uint64_t> row(steps.columns());
    for (std::size_t sample = 0; sample < count; ++sample) {
        for (std::size_t column = 0; column < row.size(); ++column)
            row[column] += steps.at(column, sample);
        block.samples.push_back(unflatten(row, plan.id));
        if (!block.samples.back())
            return std::nullopt;
    }
    return headerOf(block).time == header->time ? std::optional(std::move(block)) : std::nullopt;
}

} // namespace latscope
