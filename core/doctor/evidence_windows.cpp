#include "core/doctor/evidence.h"

#include "core/base/system_state_windows.h"
#include "core/base/win32_windows.h"
#include "core/doctor/processor.h"
#include "core/etw/trace_host_windows.h"
#include "core/machine/partition.h"

namespace latscope {

Evidence gatherEvidence(const Path& /*sysroot*/) {
    auto firmware = firmwareNames();
    Evidence evidence{.dmiVendor = std::move(firmware.vendor),
                      .dmiProduct = std::move(firmware.product),
                      .biosVersion = std::move(firmware.biosVersion),
                      // The registry has no asset tag, but Azure's agent leaves a mark of its own.
                      .azureAssetTag = !machineRegistryText(L"SOFTWARE\\Microsoft\\Windows Azure", L"VmId").empty()};
    askProcessor(evidence);
    evidence.windows = {.elevated = isElevated(),
                        .hyperVRoot = askPartition() == Partition::HyperVRoot,
                        .wine = wineVersion().has_value(),
                        .profileSources = etw::listProfileSources()};
    return evidence;
}

} // namespace latscope
