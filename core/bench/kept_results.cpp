#include "core/bench/kept_results.h"

#include "core/base/state_directory.h"
#include "core/bench/host.h"

#include <fstream>
#include <random>

namespace latscope {
namespace {

/// A file for each host, since a cluster shares its home directories. FNV-1a keeps the name the same in every build.
Result<Path> keptResultsPath() {
    const Path directory = stateDirectory();
    if (directory.empty())
        return failure("there is nowhere to keep results: set HOME or XDG_STATE_HOME, or on Windows LOCALAPPDATA");
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : bench::hostIdentity())
        hash = (hash ^ byte) * 0x100000001b3;
    return directory / fmt::format("machine-{:016x}.json", hash);
}

Result<void> replaceFile(const Path& path, std::string_view content) {
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error)
        return failure("cannot create {}: {}", toText(path.parent_path()), error.message());

    const Path draft = Path(path).concat(fmt::format(".{:08x}", std::random_device()()));
    std::ofstream file(draft, std::ios::binary);
    file << content;
    file.close();
    Result<void> outcome;
    if (!file)
        outcome = systemFailure(fmt::format("cannot write {}", toText(path)));
    else if (std::filesystem::rename(draft, path, error); error)
        outcome = failure("cannot replace {}: {}", toText(path), error.message());
    std::filesystem::remove(draft, error);
    return outcome;
}

} // namespace

bool sameHardware(const Machine& a, const Machine& b) {
    const auto sameCpu = [](Cpu left, const Cpu& right) {
        left.allowed = right.allowed;
        return left == right;
    };
    // What the kernel reserves, and so a node's size, moves a little from boot to boot.
    const auto sameNode = [](const MemoryNode& left, const MemoryNode& right) {
        const auto [less, more] = std::minmax(left.bytes, right.bytes);
        return left.id == right.id && left.kind == right.kind && more - less <= more / 32;
    };
    return a.model == b.model && a.virtualized == b.virtualized && std::ranges::equal(a.cpus, b.cpus, sameCpu) &&
           std::ranges::equal(a.nodes, b.nodes, sameNode);
}

std::optional<BenchResults> loadKeptResults(const Machine& machine) {
    const auto path = keptResultsPath();
    if (!path)
        return std::nullopt;
    std::error_code error;
    const auto size = std::filesystem::file_size(*path, error);
    if (error || size > maxBenchResultsBytes)
        return std::nullopt;
    std::string text(size, '\0');
    std::ifstream(*path, std::ios::binary).read(text.data(), std::streamsize(size));
    auto results = benchResultsFromJson(text);
    if (!results || !sameHardware(results->machine, machine))
        return std::nullopt;
    return *std::move(results);
}

Result<BenchResults> keepResults(const BenchResults& results) {
    const auto path = keptResultsPath();
    LATSCOPE_TRY(path);
    auto all = loadKeptResults(results.machine).value_or(BenchResults{});
    all.update(results);
    LATSCOPE_TRY(replaceFile(*path, benchResultsToJson(all)));
    return all;
}

} // namespace latscope
