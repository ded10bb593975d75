#include "tests/etw/fake_system.h"

#include "core/base/text.h"
#include "tests/etw/raw_record.h"
#include "tests/support/programs.h"

namespace latscope::test {

etw::SourceList sharedSources(const char* file) {
    etw::SourceList list;
    const auto text = readSmallFile(sharedPath(QString("machines/") + file).toStdString()).value_or("");
    for (const auto line : split(text, "\n")) {
        const auto words = split(line, " ");
        if (const auto id = parseUnsigned(words.front()))
            list.sources.push_back({etw::SourceId(*id), std::string(words.at(1))});
    }
    return list;
}

void addSources(etw::SourceList& list, const std::vector<std::string>& names) {
    for (const auto& name : names)
        list.sources.push_back({etw::SourceId(100 + list.sources.size()), name});
}

etw::SourceList intelStockSources() {
    etw::SourceList list;
    addSources(list, {"Timer", "LLCReference", "LLCMisses", "InstructionsRetiredFixed", "UnhaltedCoreCyclesFixed",
                      "UnhaltedReferenceCyclesFixed"});
    return list;
}

Machine zen2Desktop() {
    Machine machine = cascadeLake(1, 2, 1);
    machine.model = {"AuthenticAMD", "Synthetic Ryzen", 0x17, 0x71, 0};
    return machine;
}

class FakeWindows::FakeTrace final : public etw::Trace {
public:
    FakeTrace(FakeWindows& windows, std::vector<std::uint64_t> rates, CpuSet cpus, etw::RecordHandler handler)
        : windows_(windows), rates_(std::move(rates)), cpus_(std::move(cpus)), handler_(std::move(handler)) {
        ++windows_.tracesRunning;
        ++windows_.tracesStarted;
    }
    ~FakeTrace() override { --windows_.tracesRunning; }

    [[nodiscard]] etw::Ticks now() const override { return etw::Ticks(windows_.now_ / 100ns); }

    void provokeSwitches() override {
        std::uint16_t processor = 0;
        for (const CpuId cpu : windows_.hardware.online()) {
            RawRecord record{.processor = processor++, .time = raw(now())};
            for (const auto rate : rates_)
                record.totals.push_back(rate * std::uint64_t(windows_.now_ / 1us) / processor);
            if (windows_.losesEventsOf == cpu)
                buffered_.push_back({.provider = lossProvider, .opcode = 32});
            else if (cpus_.contains(cpu))
                buffered_.push_back(std::move(record));
        }
    }

    Result<std::uint64_t> flush() override {
        if (windows_.stoppedFromOutside)
            return failure("no such trace");
        for (const RawRecord& record : std::exchange(buffered_, {}))
            record.deliverTo(handler_);
        return std::uint64_t{0};
    }

private:
    FakeWindows& windows_;
    std::vector<std::uint64_t> rates_;
    CpuSet cpus_;
    etw::RecordHandler handler_;
    std::vector<RawRecord> buffered_;
};

// CPU 0 is busy half of the time, at 3 GHz and 1.2 instructions a cycle. The sources that a planner must not pick
// count too, at rates that would show.
FakeWindows::FakeWindows()
    : rates{{"UnhaltedCoreCyclesFixed", 1500},
            {"UnhaltedCoreCycles", 1500},
            {"TotalCycles", 1500},
            {"UnhaltedReferenceCyclesFixed", 1000},
            {"UnhaltedReferenceCycles", 12},
            {"InstructionsRetiredFixed", 1800},
            {"InstructionRetired", 1800},
            {"FRRetiredx86Instructions", 1800},
            {"TotalIssues", 1800},
            {"LLCReference", 36},
            {"LLCMisses", 9},
            {"CacheMisses", 9},
            {"DcacheAccesses", 900},
            {"DcacheMisses", 90},
            {"DCRefillFromSystem", 7},
            {"FPDispatchedFPUOps", 77},
            {"L1D_PEND_MISS.PENDING", 3300},
            {"MEM_LOAD_RETIRED.L1_MISS+FB_HIT", 60},
            {"MEM_LOAD_RETIRED.L1_MISS", 40},
            {"MEM_LOAD_RETIRED.FB_HIT", 20},
            {"MEM_LOAD_COMPLETED.L1_MISS_ANY", 60}} {}

Result<std::unique_ptr<etw::Trace>> FakeWindows::start(std::span<const etw::SourceId> sources, const CpuSet& cpus,
                                                       etw::RecordHandler handler) {
    if (!elevated)
        return Error{"access is denied", std::make_error_code(std::errc::permission_denied)};
    if (tracesRunning != 0 || (sources.size() > freeCounters && !failsSilently))
        return Error{"the resource is in use", std::make_error_code(std::errc::device_or_resource_busy)};
    std::vector<std::uint64_t> chosen;
    for (const auto id : sources)
        chosen.push_back(rates[std::ranges::find(list.sources, id, &etw::ProfileSource::id)->name]);
    chosen.resize(sources.size() > freeCounters ? 0 : chosen.size());
    return std::make_unique<FakeTrace>(*this, std::move(chosen), cpus, std::move(handler));
}

std::size_t FakeWindows::chaseOn(CpuId /*cpu*/) {
    pass(10ms);
    return 1000;
}

Result<std::function<bool()>> FakeWindows::watch(ProcessId /*process*/) {
    return std::function([this] { return !processAlive; });
}

} // namespace latscope::test
