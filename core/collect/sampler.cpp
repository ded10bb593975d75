#include "core/collect/sampler.h"

namespace latscope {

Result<void> checkCpus(const Request& request, const Machine& machine) {
    const auto online = machine.online();
    CpuSet unknown;
    for (const CpuId cpu : request.cpus)
        if (!online.contains(cpu) && !machine.offline.contains(cpu))
            unknown.insert(cpu);
    if (!unknown.empty())
        return usageFailure("--cpus: this machine has no CPU {:.60}; its online CPUs are {}", formatCpuList(unknown),
                            formatCpuList(online));
    if (!request.cpus.empty() && std::ranges::none_of(request.cpus, [&](CpuId cpu) { return online.contains(cpu); }))
        return usageFailure("--cpus: every CPU named is offline; the online CPUs are {}", formatCpuList(online));
    return {};
}

} // namespace latscope
