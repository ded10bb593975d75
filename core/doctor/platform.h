#pragma once

#include "core/doctor/evidence.h"
#include "core/machine/machine.h"

namespace latscope {

enum class Hypervisor : std::uint8_t {
    Kvm,
    Tcg,
    Vmware,
    HyperV,
    Wsl,
    VirtualBox,
    Xen,
    Parallels,
    Apple,
    Gvisor,
    Unknown
};
constexpr auto namesOf(Hypervisor) {
    return names("KVM", "QEMU TCG", "VMware", "Hyper-V", "WSL2", "VirtualBox", "Xen", "Parallels", "Apple", "gVisor",
                 "unknown");
}

enum class Cloud : std::uint8_t { Gce, Aws, Azure };
constexpr auto namesOf(Cloud) {
    return names("gce", "aws", "azure");
}

/// Where a machine runs. It chooses the advice, and never decides what works.
struct Platform {
    std::optional<Hypervisor> hypervisor; ///< nothing on bare metal
    std::optional<Cloud> cloud;
    std::optional<std::string> instanceType;
    Container container = Container::None;

    /// "AWS c5.9xlarge, KVM guest, in a docker container"
    [[nodiscard]] std::string summary() const;

    bool operator==(const Platform&) const = default;
};

Platform identifyPlatform(const Machine& machine, const Evidence& evidence);

} // namespace latscope
