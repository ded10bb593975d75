#include "core/doctor/verification.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace latscope {
namespace {

std::string chaseSize(std::uint64_t bytes) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    return bytes % mebibyte == 0 ? fmt::format("{} MiB", bytes / mebibyte) : fmt::format("{} KiB", bytes >> 10);
}

std::string checkedValue(double value, Unit unit) {
    return unit == Unit::Share ? fmt::format("{:.0f}%", displayValue(value, unit))
                               : fmt::format("{} {}", formatFigure(value), symbolOf(unit));
}

} // namespace

std::size_t Verification::count(Agreement agreement) const {
    std::size_t total = 0;
    for (const VerifiedChase& chase : chases)
        total += std::size_t(std::ranges::count(chase.checks, agreement, &Check::agreement));
    return total;
}

Agreement Verification::overall() const {
    if (count(Agreement::Differs) != 0)
        return Agreement::Differs;
    // Counters that ignore the workload pass some checks by chance, so one open check leaves the whole open.
    const bool settled = count(Agreement::Agrees) != 0 && count(Agreement::Inconclusive) == 0;
    return settled ? Agreement::Agrees : Agreement::Inconclusive;
}

std::string Verification::verdict() const {
    const auto agreeing = count(Agreement::Agrees);
    const auto differing = count(Agreement::Differs);
    const auto total = agreeing + differing + count(Agreement::Inconclusive);
    if (total == 0)
        return fmt::format("The chases on CPU {} were timed but not counted: {}.", raw(cpu), whyUncounted);
    if (differing != 0)
        return fmt::format("The counters differ from the chases on CPU {} in {} of {} checks. Do not rely on those "
                           "metrics here.",
                           raw(cpu), differing, total);
    if (agreeing == total)
        return fmt::format("The counters agree with the chases on CPU {} in all {} checks.", raw(cpu), total);
    return fmt::format("{} of {} checks on CPU {} agree. The rest are inconclusive: the CPU or its cache was shared, "
                       "or a counter gave no value. Try again when the machine is quiet.",
                       agreeing, total, raw(cpu));
}

std::vector<std::vector<std::string>> Verification::rows() const {
    std::vector<std::vector<std::string>> table{{"Chase", "Timed"}};
    for (const VerifiedChase& chase : chases) {
        table.push_back({fmt::format("{}, {}", nameOf(chase.level), chaseSize(chase.bytes)),
                         checkedValue(chase.timedNanoseconds, Unit::Nanoseconds)});
        for (const Check& check : chase.checks) {
            if (&check != &chase.checks.front())
                table.emplace_back(2);
            const MetricInfo& info = infoOf(check.metric);
            table.back().insert(table.back().end(), {std::string(info.title), checkedValue(check.expected, info.unit),
                                                     check.counted ? checkedValue(*check.counted, info.unit) : "-",
                                                     std::string(nameOf(check.agreement))});
        }
    }
    if (std::ranges::any_of(chases, [](const VerifiedChase& chase) { return !chase.checks.empty(); }))
        table.front().insert(table.front().end(), {"Metric", "Expected", "Counted", "Result"});
    for (auto& row : table)
        row.resize(table.front().size());
    return table;
}

} // namespace latscope
