#pragma once

#include "core/base/time.h"
#include "core/etw/profile_source.h"
#include "core/etw/record.h"
#include "core/machine/machine.h"

#include <functional>
#include <memory>

namespace latscope::etw {

/// A running trace of context switches with counters. It is stopped, and delivers nothing more, once destroyed.
class Trace {
public:
    virtual ~Trace() = default;

    [[nodiscard]] virtual Ticks now() const = 0;

    /// Makes each of its CPUs switch threads, since one that never does would never report.
    virtual void provokeSwitches() = 0;

    /// Has the buffered records delivered soon. Returns how many events the system has had to drop so far.
    virtual Result<std::uint64_t> flush() = 0;
};

/// Takes an EVENT_RECORD, on any thread.
using RecordHandler = std::function<void(const void*)>;

/// The calls behind counting on Windows, so that tests can stand in for the system.
class TraceHost {
public:
    virtual ~TraceHost() = default;

    virtual Result<Machine> machine() = 0;
    virtual SourceList sources() = 0;
    virtual double referenceGhz() = 0;
    [[nodiscard]] virtual std::int64_t ticksPerSecond() const = 0;

    /// Fails with std::errc::permission_denied, std::errc::device_or_resource_busy or another code.
    virtual Result<std::unique_ptr<Trace>> start(std::span<const SourceId> sources, const CpuSet& cpus,
                                                 RecordHandler handler) = 0;

    /// Makes loads that miss every cache on that CPU, and returns how many; none if we may not run there.
    virtual std::size_t chaseOn(CpuId cpu) = 0;

    /// Gives a function that tells whether the process has ended.
    virtual Result<std::function<bool()>> watch(ProcessId process) = 0;
};

} // namespace latscope::etw
