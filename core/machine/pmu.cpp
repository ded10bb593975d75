#include "core/machine/pmu.h"

#include "core/base/text.h"

#include <algorithm>

namespace latscope {
namespace {

constexpr std::array<std::string_view, 3> configRegisters{"config", "config1", "config2"};

/// Spreads `value` over the bit ranges of `format`, lowest bit first. False if it does not fit.
bool placeBits(std::string_view format, std::uint64_t value, EventConfig& config) {
    const auto colon = format.find(':');
    const auto* target = std::ranges::find(configRegisters, format.substr(0, colon));
    if (colon == std::string_view::npos || target == configRegisters.end())
        return false;
    for (const auto range : split(format.substr(colon + 1), ",")) {
        const auto ends = split(range, "-");
        const auto low = ends.empty() ? std::nullopt : parseUnsigned(ends.front());
        const auto high = ends.empty() ? std::nullopt : parseUnsigned(ends.back());
        if (!low || !high || *high > 63)
            return false;
        for (auto bit = *low; bit <= *high; ++bit, value >>= 1)
            config.at(std::size_t(target - configRegisters.begin())) |= (value & 1) << bit;
    }
    return value == 0;
}

Pmu readPmu(const Path& directory, std::uint32_t type) {
    Pmu pmu{.name = toText(directory.filename()), .type = type};
    for (const char* file : {"cpus", "cpumask"})
        if (const auto text = pmu.cpus ? std::nullopt : readSmallFile(directory / file))
            if (auto cpus = parseCpuList(*text))
                pmu.cpus = std::move(*cpus);
    for (const auto& term : listDirectory(directory / "format"))
        pmu.format[term] = readSmallFile(directory / "format" / term).value_or("");
    for (const auto& alias : listDirectory(directory / "events"))
        pmu.aliases.insert(alias);
    pmu.driver = readSmallFile(directory / "caps/pmu_name").value_or("");
    if (const auto milliseconds = readNumberFile(directory / "perf_event_mux_interval_ms").value_or(0))
        pmu.rotation = std::chrono::milliseconds(std::min<std::uint64_t>(milliseconds, 3'600'000));
    return pmu;
}

} // namespace

Result<EventTerms> parseTerms(std::string_view text) {
    EventTerms terms;
    for (const auto term : split(text, ",")) {
        const auto equals = term.find('=');
        const auto value = equals == std::string_view::npos ? std::nullopt : parseUnsigned(term.substr(equals + 1));
        if (!value || !terms.emplace(term.substr(0, equals), *value).second)
            return failure("'{}' is not a term like event=0x48, or is given twice", term);
    }
    return terms;
}

Result<EventConfig> Pmu::encode(const EventTerms& terms) const {
    EventConfig config{};
    for (const auto& [term, value] : terms) {
        const auto field = format.find(term);
        const bool wholeRegister = std::ranges::count(configRegisters, term) != 0;
        if (value == 0)
            continue;
        if (field == format.end() && !wholeRegister)
            return failure("the kernel's {} driver has no '{}' field", name, term);
        if (!placeBits(wholeRegister ? term + ":0-63" : field->second, value, config))
            return failure("{}={:#x} does not fit the kernel's {} driver", term, value, name);
    }
    return config;
}

const Pmu* PmuInventory::find(std::string_view name) const {
    const auto found = std::ranges::find(pmus, name, &Pmu::name);
    return found == pmus.end() ? nullptr : &*found;
}

PmuInventory discoverPmus(const Path& sysroot) {
    const Path root = sysroot.empty() ? "/" : sysroot;
    const Path devices = root / "sys/bus/event_source/devices";
    PmuInventory inventory;
    for (const auto& name : listDirectory(devices))
        if (const auto type = readNumberFile(devices / name / "type"))
            inventory.pmus.push_back(readPmu(devices / name, std::uint32_t(*type)));
    inventory.nmiWatchdog = readNumberFile(root / "proc/sys/kernel/nmi_watchdog").value_or(0) != 0;
    inventory.pmmModules = std::ranges::any_of(listDirectory(root / "sys/bus/nd/devices"),
                                               [](const std::string& device) { return device.starts_with("nmem"); });
    return inventory;
}

} // namespace latscope
