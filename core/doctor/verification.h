#pragma once

#include "core/base/ids.h"
#include "core/plan/metric.h"

#include <string>
#include <vector>

namespace latscope {

enum class CacheLevel : std::uint8_t { L1, L2, L3, Dram };
constexpr auto namesOf(CacheLevel) {
    return names("L1", "L2", "L3", "DRAM");
}

enum class Agreement : std::uint8_t { Agrees, Differs, Inconclusive };
constexpr auto namesOf(Agreement) {
    return names("agrees", "differs", "inconclusive");
}

/// What the counters said about a chase, beside what they should have said.
struct Check {
    Metric metric{};
    double expected = 0;           ///< the timed latency, or the hit rate that follows from the chase's size
    std::optional<double> counted; ///< nothing if the counters gave no value
    Agreement agreement = Agreement::Inconclusive;

    bool operator==(const Check&) const = default;
};

struct VerifiedChase {
    CacheLevel level{}; ///< where a ring of this size should live
    std::uint64_t bytes = 0;
    double timedNanoseconds = 0; ///< for each load
    bool disturbed = false;      ///< something else used the CPU, so a difference proves nothing
    std::vector<Check> checks;

    bool operator==(const VerifiedChase&) const = default;
};

/// The outcome of core/verify.
struct Verification {
    CpuId cpu{};
    std::vector<VerifiedChase> chases;
    std::string whyUncounted; ///< where the chases were only timed

    [[nodiscard]] std::size_t count(Agreement agreement) const;
    [[nodiscard]] Agreement overall() const;
    [[nodiscard]] std::string verdict() const;
    /// A heading row, then a row for each check, or for a chase that has none.
    [[nodiscard]] std::vector<std::vector<std::string>> rows() const;

    bool operator==(const Verification&) const = default;
};

} // namespace latscope
