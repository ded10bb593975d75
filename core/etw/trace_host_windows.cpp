#include "core/etw/trace_host_windows.h"

#include "core/chase/page_buffer.h"
#include "core/chase/ring.h"
#include "core/collect/reference_clock.h"
#include "core/etw/layout.h"
#include "core/etw/switch_provoker_windows.h"

#include <evntrace.h>
// After evntrace.h, which it needs.
#include <evntcons.h>

#include <bit>
#include <cstddef>

namespace latscope::etw {
namespace {

static_assert(sizeof(RecordLayout) == sizeof(EVENT_RECORD) &&
              offsetof(RecordLayout, flags) == offsetof(EVENT_RECORD, EventHeader.Flags) &&
              offsetof(RecordLayout, timestamp) == offsetof(EVENT_RECORD, EventHeader.TimeStamp) &&
              offsetof(RecordLayout, provider) == offsetof(EVENT_RECORD, EventHeader.ProviderId) &&
              offsetof(RecordLayout, opcode) == offsetof(EVENT_RECORD, EventHeader.EventDescriptor.Opcode) &&
              offsetof(RecordLayout, processor) == offsetof(EVENT_RECORD, BufferContext) &&
              offsetof(RecordLayout, itemCount) == offsetof(EVENT_RECORD, ExtendedDataCount) &&
              offsetof(RecordLayout, items) == offsetof(EVENT_RECORD, ExtendedData));
static_assert(sizeof(ExtendedItem) == sizeof(EVENT_HEADER_EXTENDED_DATA_ITEM) &&
              offsetof(ExtendedItem, type) == offsetof(EVENT_HEADER_EXTENDED_DATA_ITEM, ExtType) &&
              offsetof(ExtendedItem, bytes) == offsetof(EVENT_HEADER_EXTENDED_DATA_ITEM, DataSize) &&
              offsetof(ExtendedItem, data) == offsetof(EVENT_HEADER_EXTENDED_DATA_ITEM, DataPtr));
static_assert(sizeof(SourceHeader) == offsetof(PROFILE_SOURCE_INFO, Description) &&
              offsetof(SourceHeader, source) == offsetof(PROFILE_SOURCE_INFO, Source));
static_assert(counterItemType == EVENT_HEADER_EXT_TYPE_PMC_COUNTERS &&
              wideProcessorIndexFlag == EVENT_HEADER_FLAG_PROCESSOR_INDEX);

/// Fixed, so that a trace left by a helper that was killed can be found and stopped.
constexpr const wchar_t* traceName = L"latscope";
constexpr Guid traceGuid{0x7c1f52b9, 0x3e64, 0x4a0d, {0x9b, 0x27, 0x51, 0xd8, 0x0c, 0xe3, 0x6f, 0x45}};

std::atomic<bool> traceIsOurs = false;

/// The system writes the trace's names behind its properties.
struct TraceProperties {
    EVENT_TRACE_PROPERTIES values{};
    std::array<wchar_t, 1024> name{};

    TraceProperties() {
        values.Wnode.BufferSize = sizeof *this;
        values.Wnode.Flags = WNODE_FLAG_TRACED_GUID;
        values.LoggerNameOffset = sizeof values;
    }
};

void stopTraceByName() {
    TraceProperties properties;
    ::ControlTraceW(0, traceName, &properties.values, EVENT_TRACE_CONTROL_STOP);
}

Result<void> checkTraceCall(std::string_view what, ULONG status) {
    if (status == ERROR_SUCCESS)
        return {};
    Error error = windowsFailure(what, status);
    if (status == ERROR_ACCESS_DENIED || status == ERROR_PRIVILEGE_NOT_HELD)
        error.code = std::make_error_code(std::errc::permission_denied);
    // The second means that all of the system's few kernel traces are running.
    if (status == ERROR_BUSY || status == ERROR_NO_SYSTEM_RESOURCES || status == ERROR_ALREADY_EXISTS)
        error.code = std::make_error_code(std::errc::device_or_resource_busy);
    return error;
}

class SystemTrace final : public Trace {
public:
    SystemTrace(Placement placement, RecordHandler handler)
        : placement_(std::move(placement)), handler_(std::move(handler)) {}

    ~SystemTrace() override {
        stopOwnTrace();
        if (consumer_ != INVALID_PROCESSTRACE_HANDLE)
            ::CloseTrace(consumer_);
    }

    Result<void> start(std::span<const SourceId> sources, const CpuSet& cpus) {
        LATSCOPE_TRY(claimName());
        LATSCOPE_TRY(startSession());
        std::vector ids(sources.begin(), sources.end());
        LATSCOPE_TRY(
            checkTraceCall("cannot have the counters", ::TraceSetInformation(session_, TracePmcCounterListInfo,
                                                                             ids.data(), ULONG(sources.size_bytes()))));
        CLASSIC_EVENT_ID contextSwitch{std::bit_cast<GUID>(threadEvents), contextSwitchOpcode};
        LATSCOPE_TRY(checkTraceCall(
            "cannot attach the counters to context switches",
            ::TraceSetInformation(session_, TracePmcEventListInfo, &contextSwitch, sizeof contextSwitch)));
        LATSCOPE_TRY(startConsumer());
        provoker_.emplace(placement_, cpus);
        return {};
    }

    [[nodiscard]] Ticks now() const override {
        LARGE_INTEGER counter{};
        ::QueryPerformanceCounter(&counter);
        return Ticks(counter.QuadPart);
    }

    void provokeSwitches() override { provoker_->provoke(); }

    Result<std::uint64_t> flush() override {
        TraceProperties properties;
        LATSCOPE_TRY(checkTraceCall("cannot read the counters' trace",
                                    ::ControlTraceW(session_, nullptr, &properties.values, EVENT_TRACE_CONTROL_FLUSH)));
        return std::uint64_t{properties.values.EventsLost} + properties.values.RealTimeBuffersLost;
    }

private:
    /// The mutex is never locked. It exists for as long as a helper that uses the name is alive.
    Result<void> claimName() {
        HANDLE created = ::CreateMutexW(nullptr, FALSE, L"Global\\latscope-trace");
        const bool taken = created == nullptr || ::GetLastError() == ERROR_ALREADY_EXISTS;
        claim_ = UniqueHandle(created);
        if (taken)
            return Error{"another latscope is using the counters",
                         std::make_error_code(std::errc::device_or_resource_busy)};
        stopTraceByName();
        return {};
    }

    Result<void> startSession() {
        const ULONG cpus = ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
        TraceProperties properties;
        EVENT_TRACE_PROPERTIES& values = properties.values;
        values.Wnode.Guid = std::bit_cast<GUID>(traceGuid);
        values.Wnode.ClientContext = 1; // timestamps are those of QueryPerformanceCounter()
        values.LogFileMode = EVENT_TRACE_REAL_TIME_MODE | EVENT_TRACE_SYSTEM_LOGGER_MODE;
        values.EnableFlags = EVENT_TRACE_FLAG_CSWITCH | EVENT_TRACE_FLAG_NO_SYSCONFIG;
        values.BufferSize = 64; // KiB
        values.MinimumBuffers = 4 * cpus;
        values.MaximumBuffers = 16 * cpus;
        values.FlushTimer = 1; // second
        LATSCOPE_TRY(checkTraceCall("cannot start a kernel trace", ::StartTraceW(&session_, traceName, &values)));
        traceIsOurs = true;
        return {};
    }

    Result<void> startConsumer() {
        std::wstring name = traceName;
        EVENT_TRACE_LOGFILEW source{};
        source.LoggerName = name.data();
        source.ProcessTraceMode =
            PROCESS_TRACE_MODE_REAL_TIME | PROCESS_TRACE_MODE_EVENT_RECORD | PROCESS_TRACE_MODE_RAW_TIMESTAMP;
        source.Context = &handler_;
        source.EventRecordCallback = [](EVENT_RECORD* record) {
            (*static_cast<RecordHandler*>(record->UserContext))(record);
        };
        consumer_ = ::OpenTraceW(&source);
        if (consumer_ == INVALID_PROCESSTRACE_HANDLE)
            return systemFailure("cannot listen to the kernel trace");
        listener_ = std::jthread([handle = consumer_]() mutable {
            // A busy machine is the one worth measuring, and must not starve this thread.
            ::SetThreadPriority(::GetCurrentThread(), THREAD_PRIORITY_HIGHEST);
            ::ProcessTrace(&handle, 1, nullptr, nullptr);
        });
        return {};
    }

    Placement placement_;
    RecordHandler handler_;
    UniqueHandle claim_;
    TRACEHANDLE session_ = 0;
    TRACEHANDLE consumer_ = INVALID_PROCESSTRACE_HANDLE;
    std::optional<SwitchProvoker> provoker_;
    std::jthread listener_;
};

class SystemTraceHost final : public TraceHost {
public:
    Result<Machine> machine() override { return discoverMachine(); }
    SourceList sources() override { return listProfileSources(); }
    double referenceGhz() override { return measureReferenceGhz(); }

    [[nodiscard]] std::int64_t ticksPerSecond() const override {
        LARGE_INTEGER frequency{};
        ::QueryPerformanceFrequency(&frequency);
        return frequency.QuadPart;
    }

    Result<std::unique_ptr<Trace>> start(std::span<const SourceId> sources, const CpuSet& cpus,
                                         RecordHandler handler) override {
        auto placement = Placement::create();
        LATSCOPE_TRY(placement);
        auto trace = std::make_unique<SystemTrace>(std::move(*placement), std::move(handler));
        LATSCOPE_TRY(trace->start(sources, cpus));
        return trace;
    }

    std::size_t chaseOn(CpuId cpu) override {
        // Enough loads that the stray misses of an idle CPU cannot pass for ours.
        constexpr std::size_t bytes = 16 << 20;
        const auto placement = Placement::create();
        const auto buffer = PageBuffer::allocate(bytes);
        if (!placement || !buffer)
            return 0;
        const Link* ring = buildRing(buffer->bytes(), 1);
        flushLines(buffer->bytes());
        return placement->runOn(cpu, [&] { chase(ring, bytes / ringStride); }) ? bytes / ringStride : 0;
    }

    Result<std::function<bool()>> watch(ProcessId process) override {
        const auto handle = std::make_shared<UniqueHandle>(::OpenProcess(SYNCHRONIZE, FALSE, raw(process)));
        if (!*handle)
            return failure("there is no process {} that you may watch", raw(process));
        return std::function([handle] { return isSignalled(handle->get()); });
    }
};

} // namespace

std::unique_ptr<TraceHost> makeSystemTraceHost() {
    return std::make_unique<SystemTraceHost>();
}

SourceList listProfileSources() {
    // Wine ends a program that calls this through its imports, and does not hand it out by name.
    auto* const query = findFunction<decltype(::TraceQueryInformation)>(L"advapi32.dll", "TraceQueryInformation");
    if (query == nullptr)
        return {Listing::Unavailable};
    ULONG size = 0;
    query(0, TraceProfileSourceListInfo, nullptr, 0, &size);
    std::vector<std::byte> bytes(size);
    const ULONG status = query(0, TraceProfileSourceListInfo, bytes.data(), size, &size);
    if (const auto listed = checkTraceCall("cannot list the profile sources", status); !listed)
        return {listed.error().code == std::errc::permission_denied ? Listing::Denied : Listing::Unavailable};
    auto sources = decodeProfileSources(bytes);
    return sources ? SourceList{Listing::Given, std::move(*sources)} : SourceList{Listing::Unavailable};
}

void stopOwnTrace() {
    if (traceIsOurs.exchange(false))
        stopTraceByName();
}

} // namespace latscope::etw
