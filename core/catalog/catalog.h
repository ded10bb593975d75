#pragma once

#include "core/base/embedded_file.h"
#include "core/plan/plan.h"

#include <memory>

namespace latscope {

/// What a trial must see before an event is trusted.
enum class EventCheck : std::uint8_t {
    Counts,         ///< in a virtual machine, it counts under a load that visits every cache level
    Rare,           ///< nothing: zero is a fair count
    InKernel,       ///< it happens in kernel mode, so counting user mode alone would always give zero
    PmmTraffic,     ///< it counts somewhere, unless the kernel lists persistent-memory modules
    ChaseOccupancy, ///< it reaches half a count a cycle under a DRAM chase, so it is not rounded down
};
constexpr auto namesOf(EventCheck) {
    return names("counts", "rare", "in_kernel", "pmm_traffic", "chase_occupancy");
}

struct CatalogEvent {
    std::string name; ///< the vendor's; a combined unit mask joins its parts with '+'
    EventTerms terms;
    std::uint32_t counters = ~0U;       ///< the general counters that it may use, one bit each
    std::optional<std::uint32_t> fixed; ///< a fixed counter that it may use
    std::optional<std::uint32_t> type;  ///< perf's type, for one of the kernel's generic events
    std::optional<std::uint32_t> channel;
    std::string alias; ///< a file under the PMU's events/ that must exist
    EventCheck check = EventCheck::Counts;
};

struct RecipeTerm {
    std::string event; ///< a key of the table's events
    bool negative = false;
};

/// Events that must share a group.
struct RecipePart {
    std::vector<RecipeTerm> numerator;
    std::vector<RecipeTerm> denominator;
};

/// One way to a metric. The parts' numerators are summed, and so are their denominators.
struct Recipe {
    FormulaKind kind = FormulaKind::Ratio;
    std::vector<RecipePart> parts;
    double scale = 1;
    double offset = 0;
    Clock clock = Clock::None;
    std::string note; ///< for the docs
};

/// The events of one kind of PMU, and the metrics that they give.
struct PmuTable {
    std::string id;                ///< "FILE/NAME"
    std::string vendor;            ///< if set, the table serves only this vendor's processors
    std::string caveat;            ///< for the docs
    std::vector<std::string> pmus; ///< sysfs names; each also matches NAME_<digits>, and NAME* matches any ending
    Scope scope = Scope::Cpu;
    bool optional = false;                                   ///< a healthy machine may lack this PMU
    std::uint32_t counters = 0;                              ///< general ones; 0 where events do not compete
    std::uint32_t smtCounters = 0;                           ///< a lower limit that an erratum sets while SMT is on
    std::map<std::string, CatalogEvent, std::less<>> events; ///< "cycles" is the one that the NMI watchdog holds
    std::map<Metric, std::vector<Recipe>> recipes;           ///< the first that can be counted is used
    std::map<Metric, Refusal> absent;                        ///< why a metric that one might expect has no recipe

    [[nodiscard]] bool matches(std::string_view pmu) const;
    /// A core's own counters, as against the kernel's software events and free-running registers.
    [[nodiscard]] bool isCore() const { return scope == Scope::Cpu && counters != 0; }
};

struct Generation {
    std::string name;
    std::string vendor;
    std::uint32_t family = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> models; ///< inclusive ranges
    std::pair<std::uint32_t, std::uint32_t> steppings{0, ~0U};
    std::vector<std::string> tables; ///< where two give a metric for the same CPUs, the first wins

    [[nodiscard]] bool matches(const CpuModel& cpu) const;
};

/// The contents of resources/catalog, whose README describes the files.
class Catalog {
public:
    /// Reads and checks every table that a processor can use.
    static Result<Catalog> parse(std::span<const EmbeddedFile> files);
    /// Reads only the list of generations, and each table when it is first asked for: a helper needs but a few.
    static const Result<Catalog>& builtIn();

    [[nodiscard]] const std::vector<Generation>& generations() const { return generations_; }
    /// Null for an unknown processor.
    [[nodiscard]] const Generation* find(const CpuModel& cpu) const;
    /// The tables of a generation, or the kernel's generic ones for null, followed by those that work anywhere.
    [[nodiscard]] std::vector<const PmuTable*> tablesOf(const Generation* generation) const;

private:
    class Tables;
    explicit Catalog(std::span<const EmbeddedFile> files);

    std::vector<Generation> generations_;
    std::vector<std::string> unknownCpuTables_;
    std::vector<std::string> everyCpuTables_;
    std::shared_ptr<Tables> tables_;
};

/// The files of resources/catalog.
std::span<const EmbeddedFile> catalogFiles();

} // namespace latscope
