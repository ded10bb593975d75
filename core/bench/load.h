#pragma once

#include "core/bench/rig.h"
#include "core/chase/stream.h"

#include <atomic>

namespace latscope::bench {

inline constexpr std::uint64_t coldRingBytes = 32 * mebibyte;

/// Enough memory that these CPUs' caches serve next to none of a stream through it.
std::uint64_t streamBytesFor(std::span<const Cpu> cpus);

/// Threads that stream through memory, each through a slice of its own.
class Load {
public:
    struct Setting {
        StreamKernels kernels;
        Traffic traffic = Traffic::Read;
        std::optional<double> gbps; ///< to aim at, from all threads together; as fast as they can without it
    };

    explicit Load(Rig& rig) : rig_(rig) {}

    /// Shares `memory` among threads on `cpus`, unless it is so little that they would stream from their caches.
    Result<void> add(std::span<const Cpu> cpus, std::span<std::byte> memory);

    /// What all threads move together at full speed. Nothing after a cancellation.
    std::optional<Estimate> peakGbps(const StreamKernels& kernels, Traffic traffic);

    /// The kernels that read fastest here; the widest are not always.
    StreamKernels fastestKernels();

    /// Chases `ring` on `timer` while the threads of `loaders`, if any, make load. Nothing after a cancellation.
    std::optional<LoadPoint> latencyUnder(const Setting& setting, const std::vector<CpuId>& loaders, CpuId timer,
                                          ColdRing& ring);

private:
    struct alignas(256) Stream {
        std::byte* first = nullptr;
        std::size_t laneBytes = 0;
        std::size_t offset = 0;
        std::atomic<std::uint64_t> moved = 0; ///< bytes, as a memory controller would count them

        void step(const Setting& setting);
    };

    /// Runs `measure` on `timer`, once every one of `loaders` is streaming.
    void beside(const Setting& setting, std::vector<CpuId> loaders, CpuId timer, const std::function<void()>& measure);
    /// The bandwidth while `work` runs, which returns the bytes that it moved outside the streams.
    double gbpsDuring(const std::function<std::uint64_t()>& work);

    Rig& rig_;
    std::map<CpuId, Stream> streams_;
};

} // namespace latscope::bench
