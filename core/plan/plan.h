#pragma once

#include "core/machine/machine.h"
#include "core/machine/pmu.h"
#include "core/plan/cause.h"
#include "core/plan/request.h"

namespace latscope {

struct Event {
    std::string name; ///< the vendor's
    EventConfig config{};
    std::optional<std::uint32_t> type;    ///< of a generic event; otherwise the site's PMU type applies
    std::optional<std::uint32_t> channel; ///< where one PMU counts each memory channel with its own event

    bool operator==(const Event&) const = default;
};

/// Events that the kernel schedules together, so that ratios among them are exact under multiplexing.
using EventGroup = std::vector<Event>;

/// One count of a bank, added or subtracted.
struct Term {
    std::uint32_t group = 0;
    std::uint32_t event = 0;
    bool negative = false;

    bool operator==(const Term&) const = default;
};

/// With N and D the sums of the numerator's and the denominator's terms:
enum class FormulaKind : std::uint8_t {
    Ratio,     ///< scale * N / D
    Rate,      ///< scale * N per second
    Latency,   ///< (scale * N / D + offset) / the clock's GHz, by Little's law
    Frequency, ///< N / D * the reference GHz
    Busy,      ///< N per second / the reference clock
    MeanClock, ///< N per nanosecond, averaged over the sites that tick
    PeakClock, ///< the highest N per nanosecond seen so far, which the helper tracks
};
constexpr auto namesOf(FormulaKind) {
    return names("ratio", "rate", "latency", "frequency", "busy", "mean_clock", "peak_clock");
}

/// What converts a latency's ticks to nanoseconds.
enum class Clock : std::uint8_t { None, Core, FastestCoreOfL3, Uncore, Dram };
constexpr auto namesOf(Clock) {
    return names("none", "core", "fastest_core_of_l3", "uncore", "dram");
}
std::optional<Metric> metricOf(Clock clock);

struct Formula {
    Metric metric{};
    FormulaKind kind = FormulaKind::Ratio;
    std::vector<Term> numerator;
    std::vector<Term> denominator;
    double scale = 1;
    double offset = 0;
    Clock clock = Clock::None;
    bool shown = true; ///< false where it only serves another formula

    bool operator==(const Formula&) const = default;
};

/// One set of counters: a CPU, a cache slice or a memory channel.
struct Site {
    std::uint32_t pmuType = 0;
    CpuId cpu{}; ///< where its events are opened
    std::uint32_t box = 0;

    bool operator==(const Site&) const = default;
};

enum class Source : std::uint8_t { Counters, Probe, Accounting };
constexpr auto namesOf(Source) {
    return names("counters", "probe", "accounting");
}

/// The same groups of events at each of many sites.
struct Bank {
    Source source = Source::Counters;
    std::string pmu;
    Scope scope = Scope::Cpu; ///< Channel is a socket's bank whose sites are memory channels
    bool userOnly = false;    ///< the kernel lets us count user mode only
    std::vector<EventGroup> groups;
    std::vector<Formula> formulas;
    std::vector<Site> sites;

    /// A site's words in a sample: for each group its enabled time, running time (ns) and counts, all cumulative;
    /// then for each PeakClock formula that clock in kHz.
    [[nodiscard]] std::size_t wordsPerSite() const;
    [[nodiscard]] std::size_t offsetOfGroup(std::size_t group) const;

    bool operator==(const Bank&) const = default;
};
inline constexpr std::size_t timeWords = 2;

struct Absence {
    Metric metric{};
    Refusal why;

    bool operator==(const Absence&) const = default;
};

/// What is counted and how it becomes metrics. It stands alone, so a recording outlives changes to the catalogue.
struct Plan {
    PlanId id{};
    Machine machine;
    std::string generation; ///< the catalogue's name for the processor; empty if it is unknown
    Request request;
    double referenceGhz = 0; ///< the time-stamp counter's rate, where a formula needs it
    std::vector<Bank> banks;
    std::vector<Absence> absences;

    [[nodiscard]] std::size_t wordCount() const;
    [[nodiscard]] bool measures(Metric metric) const;
    [[nodiscard]] const Refusal* whyAbsent(Metric metric) const;
    [[nodiscard]] bool selects(CpuId cpu) const { return request.cpus.empty() || request.cpus.contains(cpu); }

    bool operator==(const Plan&) const = default;
};

/// Limits on a plan from a helper or a file, checked before anything is sized by it.
inline constexpr std::size_t maxPlanBytes = 16 << 20;
inline constexpr std::size_t maxSampleWords = 1 << 20;
inline constexpr std::size_t maxPlanFormulas = 1 << 19; ///< summed over sites

std::string planToJson(const Plan& plan);

/// Checks every index and limit, so that a plan that it returns is safe to evaluate.
Result<Plan> planFromJson(std::string_view text);

/// The raw counts of one tick: the words of each site of each bank, in order.
struct Sample {
    PlanId plan{};
    std::uint64_t tick = 0; ///< rises by more than one where samples were lost
    Duration time{};        ///< monotonic; since the capture began, once past the front end
    WallTime wall{};
    std::vector<std::uint64_t> words;

    bool operator==(const Sample&) const = default;
};

} // namespace latscope
