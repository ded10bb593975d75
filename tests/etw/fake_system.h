#pragma once

#include "core/etw/trace_host.h"
#include "tests/support/synthetic_machine.h"

#include <map>

namespace latscope::test {

/// A list in the form that `tracelog -profilesources Help` prints, from the reference folder. Empty if it is missing.
etw::SourceList sharedSources(const char* file);

/// Sources with these names, numbered from 100.
void addSources(etw::SourceList& list, const std::vector<std::string>& names);

/// The few of Intel's stock sources that matter, for tests that need nothing outside the checkout.
etw::SourceList intelStockSources();

Machine zen2Desktop();

/// A synthetic Windows whose clock moves only when it is told to, and whose sources count at known rates.
class FakeWindows : public etw::TraceHost {
public:
    Machine hardware = cascadeLake(1, 2, 1);
    etw::SourceList list = intelStockSources();
    /// Counts a microsecond on CPU 0; CPU n counts 1/(n+1) as much. A source that is not here counts nothing.
    std::map<std::string, std::uint64_t> rates;
    bool elevated = true;
    std::size_t freeCounters = 8;
    bool failsSilently = false; ///< with too many sources, the trace starts and carries no counts
    bool processAlive = true;

    // Faults that a test switches on while the trace runs.
    std::optional<CpuId> losesEventsOf;
    bool stoppedFromOutside = false;

    int tracesRunning = 0;
    int tracesStarted = 0;

    FakeWindows();
    void pass(Duration time) { now_ += time; }

    Result<Machine> machine() override { return hardware; }
    etw::SourceList sources() override { return list; }
    double referenceGhz() override { return 2; }
    [[nodiscard]] std::int64_t ticksPerSecond() const override { return 10'000'000; }
    Result<std::unique_ptr<etw::Trace>> start(std::span<const etw::SourceId> sources, const CpuSet& cpus,
                                              etw::RecordHandler handler) override;
    std::size_t chaseOn(CpuId cpu) override;
    Result<std::function<bool()>> watch(ProcessId process) override;

private:
    class FakeTrace;
    Duration now_ = 1000h;
};

} // namespace latscope::test
