#include "core/base/cpu_time.h"
#include "core/base/intrinsics_x86.h"
#include "core/base/system_state_windows.h"
#include "core/bench/host.h"
#include "core/chase/page_buffer.h"
#include "core/chase/stream.h"
#include "core/collect/platform.h"
#include "core/etw/switch_provoker_windows.h"
#include "core/etw/trace_host_windows.h"
#include "core/process/command.h"
#include "core/recording/file_system.h"
#include "tests/windows/check.h"

#include <bit>
#include <fstream>
#include <random>

namespace latscope::test {
namespace {

/// With a space and characters that no one legacy code page has.
struct ScratchFile {
    Path path =
        std::filesystem::temp_directory_path() / toPath(fmt::format("latscope é 測 {}", std::random_device()()));

    ~ScratchFile() {
        std::error_code ignored;
        remove(path, ignored);
    }
};

} // namespace

TEST(theMachineIsTheOneThatWindowsAndTheProcessorDescribe) {
    const auto machine = succeeded(discoverMachine());
    CHECK(machine.cpus.size() == ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
    CHECK(machine.socketsKnown && machine.sockets().front() == SocketId(0));
    CHECK(machine.cpus.front().l1Bytes >= 16 << 10 && machine.cpus.front().l2Bytes > machine.cpus.front().l1Bytes);
    CHECK(machine.kernel.starts_with("Windows "));
    const CpuidLeaf basic(0);
    CHECK(machine.model.vendor == spelledBy({basic.ebx, basic.edx, basic.ecx}));
    const unsigned version = CpuidLeaf(1).eax;
    CHECK(machine.model.family == (version >> 8 & 0xf) + (version >> 20 & 0xff));
    CHECK(machine.model.model == ((version >> 4 & 0xf) | (version >> 12 & 0xf0)));
    // Kept benchmark results are matched to the machine, so it must not change with the memory that is free.
    const std::vector<char> ballast(256 << 20, 'x');
    CHECK(succeeded(discoverMachine()) == machine);
    CHECK(failsWith(discoverMachine("nowhere"), "not a copy"));
}

TEST(aPinnedThreadRunsWhereItWasPut) {
    const auto placement = succeeded(Placement::create());
    CHECK(!placement.affinity().empty());
    for (const CpuId cpu : placement.affinity()) {
        PROCESSOR_NUMBER where{};
        bool agrees = false;
        succeeded(placement.runOn(cpu, [&] {
            ::GetCurrentProcessorNumberEx(&where);
            agrees = placement.isRunningOn(cpu);
        }));
        CHECK(agrees && 64U * where.Group + where.Number == raw(cpu));
    }
    CHECK(failsWith(placement.runOn(CpuId(4000), [] {}), "cannot run on CPU 4000"));
}

TEST(aProcessAffinityMaskActsAsACpuset) {
    DWORD_PTR process = 0;
    DWORD_PTR system = 0;
    ::GetProcessAffinityMask(::GetCurrentProcess(), &process, &system);
    ::SetProcessAffinityMask(::GetCurrentProcess(), std::bit_floor(process));
    const auto machine = discoverMachine();
    ::SetProcessAffinityMask(::GetCurrentProcess(), process);
    for (const Cpu& cpu : machine->cpus)
        CHECK(cpu.allowed == (DWORD_PTR{1} << raw(cpu.id) == std::bit_floor(process)));
}

TEST(memoryComesFromItsNodeAndEveryKernelStreamsIt) {
    const NodeId node = succeeded(discoverMachine()).cpus.front().node;
    const auto buffer = succeeded(PageBuffer::allocate(4 << 20, node));
    std::ranges::fill(buffer.bytes(), std::byte{1});
    CHECK(succeeded(succeeded(Placement::create()).nodesOf(buffer.bytes())) == std::set{node});
    for (const StreamKernels& kernels : streamKernels())
        CHECK(kernels.read(buffer.bytes().data(), 1 << 20) == 0x0101010101010101ULL * (streamLanes * streamStep / 8));
    CHECK(failsWith(PageBuffer::allocate(std::size_t{1} << 60), "cannot take"));
}

TEST(sleepNeverEndsEarlyAndWorkIsAccounted) {
    const auto due = SteadyClock::now() + 3ms;
    sleepUntil(due);
    CHECK(SteadyClock::now() >= due);

    const auto before = readCpuTimes();
    const Duration process = processCpuTime();
    for (const Duration start = bench::threadCpuTime(); bench::threadCpuTime() < start + 200ms;) {
    }
    CHECK(processCpuTime() - process >= 150ms);
    std::uint64_t busy = 0;
    for (const auto& [cpu, times] : readCpuTimes()) {
        CHECK(times.busy <= times.total);
        busy += times.busy - before.at(cpu).busy;
    }
    CHECK(before.size() == ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS) && busy >= 1'000'000); // of 100 ns
}

TEST(aCommandGetsItsWordsAsTheyAre) {
    std::vector<std::string> words{"", "two words", R"(C:\ends in\)", R"(a\\"b)", "\"", "é測😀", "&|%PATH%^", "*"};
    std::mt19937 random(2);
    for (int i = 0; i < 200; ++i) {
        words.emplace_back(random() % 7, ' ');
        std::ranges::generate(words.back(), [&] { return "a \\\"\t"[random() % 5]; });
    }
    const ScratchFile file;
    std::vector<std::string> line{thisProgram(), "--write", toText(file.path)};
    line.insert(line.end(), words.begin(), words.end());
    const auto command = succeeded(Command::hold(line));
    succeeded(command->release());
    CHECK(command->wait() == 7);
    std::vector<std::string> received;
    std::ifstream written(file.path, std::ios::binary);
    for (std::string word; std::getline(written, word, '\0');)
        received.push_back(word);
    CHECK(received == words);
}

TEST(aCommandThatIsNotReleasedNeverRuns) {
    const ScratchFile file;
    auto command = succeeded(Command::hold(std::vector<std::string>{thisProgram(), "--write", toText(file.path)}));
    const UniqueHandle process(::OpenProcess(SYNCHRONIZE | PROCESS_QUERY_INFORMATION, FALSE, raw(command->id())));
    command.reset();
    CHECK(exitStatusOf(process) != 7 && !exists(file.path));
}

TEST(aCommandThatCannotRunHasTheStatusOfEnv) {
    const auto missing = succeeded(Command::hold(std::vector<std::string>{"no-such-program"}));
    CHECK(failsWith(missing->release(), "cannot run 'no-such-program'") && missing->wait() == 127);
    const auto batch = succeeded(Command::hold(std::vector<std::string>{"build.CMD", "a&b"}));
    CHECK(failsWith(batch->release(), "put 'cmd /c' before it") && batch->wait() == 126);
}

TEST(aHeldFileStaysReadableAndWritable) {
    const ScratchFile file;
    succeeded(createEmptyFile(file.path, true));
    CHECK(createEmptyFile(file.path, true).error().code == std::errc::file_exists);
    CHECK(!isHeld(file.path));
    auto hold = holdFile(file.path);
    CHECK(hold && isHeld(file.path));
    std::ofstream(file.path) << "text";
    CHECK(readSmallFile(file.path) == "text");
    hold.reset();
    CHECK(!isHeld(file.path));
}

/// Wine pretends to start a trace and then has no counters, which must end in an error and leave nothing behind.
TEST(aTraceThatCannotCountIsGivenUp) {
    if (!wineVersion())
        return;
    const auto host = etw::makeSystemTraceHost();
    CHECK(host->sources().listing == etw::Listing::Unavailable);
    const std::array sources{etw::SourceId(2)};
    for (int attempt = 0; attempt < 2; ++attempt)
        CHECK(failsWith(host->start(sources, {CpuId(0)}, [](const void*) {}), "cannot have the counters"));
    const UniqueHandle rival(::CreateMutexW(nullptr, FALSE, L"Global\\latscope-trace"));
    CHECK(host->start(sources, {CpuId(0)}, [](const void*) {}).error().code == std::errc::device_or_resource_busy);
}

TEST(theTrialsLoadAndTheProvokersThreadsRunAndEnd) {
    const auto placement = succeeded(Placement::create());
    const etw::SwitchProvoker provoker(placement, placement.affinity());
    provoker.provoke();
    const auto host = etw::makeSystemTraceHost();
    CHECK(host->chaseOn(*placement.affinity().begin()) == 65536 && host->chaseOn(CpuId(4000)) == 0);
}

} // namespace latscope::test
