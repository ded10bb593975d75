#include "core/base/cpu_set.h"

#include "core/base/text.h"

namespace latscope {

Result<CpuSet> parseCpuList(std::string_view text) {
    std::string compact;
    for (const auto word : split(text, " \t")) {
        const bool continuesRange = compact.ends_with('-') || word.starts_with('-');
        compact.append(continuesRange ? "" : ",").append(word);
    }

    CpuSet cpus;
    for (const auto range : split(compact, ",")) {
        const auto dash = range.find('-');
        const auto first = parseUnsigned(range.substr(0, dash));
        const auto last = dash == std::string_view::npos ? first : parseUnsigned(range.substr(dash + 1));
        if (!first || !last || range.find_first_of("xX") != std::string_view::npos)
            return failure("'{:.40}' is not a CPU or a range of CPUs; write a list like 0-7,16", range);
        if (*first > *last)
            return failure("the range '{}' runs backwards", range);
        if (*last >= maxCpus)
            return failure("CPU {} is past the limit of {}", *last, maxCpus - 1);
        for (auto cpu = *first; cpu <= *last; ++cpu)
            cpus.insert(cpus.end(), CpuId(cpu));
    }
    return cpus;
}

std::string formatCpuList(const CpuSet& cpus) {
    std::string text;
    for (auto next = cpus.begin(); next != cpus.end();) {
        const auto first = raw(*next);
        auto last = first;
        while (++next != cpus.end() && raw(*next) == last + 1)
            ++last;
        text += fmt::format("{}{}", text.empty() ? "" : ",", first);
        if (last != first)
            text += fmt::format("-{}", last);
    }
    return text;
}

} // namespace latscope
