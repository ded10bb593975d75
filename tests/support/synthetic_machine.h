#pragma once

#include "core/catalog/planner.h"

namespace latscope::test {

/// A Cascade Lake server of any size, with CPUs numbered in topology order.
Machine cascadeLake(std::uint32_t sockets, std::uint32_t coresPerSocket, std::uint32_t threadsPerCore = 2);

/// Its PMUs as Linux shows them: software, msr, cpu, and that many memory channels and cache slices a socket.
PmuInventory cascadeLakePmus(const Machine& machine, std::uint32_t channels = 6, std::uint32_t slices = 4);

} // namespace latscope::test
