#pragma once

#include "core/plan/plan.h"

#include <functional>
#include <memory>
#include <span>

namespace latscope {

/// Where an event counts: on one CPU, or in one thread and all that it goes on to start.
struct EventTarget {
    std::uint32_t pmuType = 0;
    std::optional<CpuId> cpu;
    ProcessId thread{}; ///< without a CPU; 0 is the calling thread
    bool userOnly = false;
    bool fromExec = false;
};

/// A process that the caller has been proven to own.
class MeasuredProcess {
public:
    virtual ~MeasuredProcess() = default;

    /// Calls `attach` for each thread of it and of its descendants that is the caller's. `attach` returns an undo,
    /// which is called if the thread can no longer be proven so afterwards: its id may have been reused.
    using Undo = std::function<void()>;
    virtual void forEachThread(const std::function<Undo(ProcessId)>& attach) = 0;

    [[nodiscard]] virtual bool exited() = 0;
};

enum class TrialLoad : std::uint8_t { EveryLevel, DramChase };

/// The system calls behind counting, so that tests can stand in for the kernel.
class CounterHost {
public:
    virtual ~CounterHost() = default;

    virtual Result<Machine> machine() = 0;
    virtual PmuInventory pmus() = 0;
    virtual double referenceGhz() = 0;
    /// Whether someone else's seccomp filter was on us from the start.
    [[nodiscard]] virtual bool confined() const = 0;
    virtual Result<std::unique_ptr<MeasuredProcess>> findProcess(ProcessId process) = 0;

    /// perf_event_open: a descriptor, or -errno. With no leader (-1) the event starts a disabled group.
    virtual int open(const Event& event, const EventTarget& target, int leader) = 0;
    virtual void enable(int leader) = 0;
    /// Reads a group as the kernel lays it out: size, enabled, running, counts. Returns the words read, 0 on error.
    virtual std::size_t read(int leader, std::span<std::uint64_t> words) = 0;
    virtual void close(int descriptor) = 0;

    /// False if we may not run on that CPU.
    virtual bool runOn(CpuId cpu, const std::function<void()>& work) = 0;
    virtual void exercise(TrialLoad load) = 0;
    virtual void sleep(Duration duration) = 0;
};

} // namespace latscope
