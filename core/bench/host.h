#pragma once

// What the benchmarks ask of the operating system.

#include "core/base/files.h"
#include "core/base/time.h"

#include <span>

namespace latscope::bench {

/// Text that tells this host from others with the same hardware.
std::string hostIdentity();

/// How much more memory this process can touch without swapping or reaching a limit. Nothing if that is unknown.
std::optional<std::uint64_t> availableMemory(const Path& sysroot = "/");

/// The size of the pages behind nearly all of a touched PageBuffer.
std::uint64_t pageBytesOf(std::span<const std::byte> memory);

Duration threadCpuTime();

/// A running total of the CPU time that went to other processes, and to other guests while we wanted it.
Duration foreignCpuTime();

} // namespace latscope::bench
