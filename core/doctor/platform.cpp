#include "core/doctor/platform.h"

namespace latscope {
namespace {

using Clue = std::pair<std::string_view, Hypervisor>;

bool mentions(std::string_view text, std::string_view word) {
    return text.find(word) != std::string_view::npos;
}

std::optional<Hypervisor> firstMentioned(std::string_view text, std::initializer_list<Clue> clues) {
    for (const Clue& clue : clues)
        if (mentions(text, clue.first))
            return clue.second;
    return std::nullopt;
}

std::optional<Hypervisor> hypervisorOf(const Machine& machine, const Evidence& evidence) {
    using enum Hypervisor;
    if (evidence.windows && evidence.windows->hyperVRoot && !machine.virtualized)
        return std::nullopt;
    const auto firmware = evidence.dmiVendor + ' ' + evidence.dmiProduct;
    // These borrow another hypervisor's signature, so their own marks go first.
    if (const auto found = firstMentioned(machine.kernel, {{"-gvisor", Gvisor}, {"microsoft-standard", Wsl}}))
        return found;
    if (const auto found = firstMentioned(firmware, {{"innotek", VirtualBox},
                                                     {"VirtualBox", VirtualBox},
                                                     {"Parallels", Parallels},
                                                     {"Apple Virtualization", Apple}}))
        return found;

    if (evidence.xenGuest)
        return Xen;
    // A cloud's name outranks the signature, but not the hypervisor bit: clouds rent bare metal too.
    if (mentions(firmware, "Google Compute Engine") || mentions(firmware, "Amazon EC2"))
        return machine.virtualized ? std::optional(Kvm) : std::nullopt;
    if (const auto found = firstMentioned(evidence.hypervisorSignature, {{"KVM", Kvm},
                                                                         {"TCG", Tcg},
                                                                         {"VMware", Vmware},
                                                                         {"Microsoft Hv", HyperV},
                                                                         {"XenVMM", Xen},
                                                                         {"VBox", VirtualBox},
                                                                         {"Apple VZ", Apple}}))
        return found;
    // Arm has no signature, and an x86 host can hide both it and the bit.
    if (const auto found = firstMentioned(firmware, {{"QEMU", Kvm},
                                                     {"KVM", Kvm},
                                                     {"OpenStack", Kvm},
                                                     {"KubeVirt", Kvm},
                                                     {"VMware", Vmware},
                                                     {"Microsoft Corporation Virtual Machine", HyperV},
                                                     {"HVM domU", Xen}}))
        return found;
    return machine.virtualized ? std::optional(Unknown) : std::nullopt;
}

} // namespace

Platform identifyPlatform(const Machine& machine, const Evidence& evidence) {
    Platform platform{.hypervisor = hypervisorOf(machine, evidence), .container = evidence.container};
    if (evidence.dmiProduct == "Google Compute Engine")
        platform.cloud = Cloud::Gce;
    else if (evidence.dmiVendor == "Amazon EC2" || evidence.biosVersion.ends_with(".amazon"))
        platform.cloud = Cloud::Aws;
    else if (evidence.azureAssetTag)
        platform.cloud = Cloud::Azure;
    if (evidence.dmiVendor == "Amazon EC2" && mentions(evidence.dmiProduct, "."))
        platform.instanceType = evidence.dmiProduct;
    return platform;
}

std::string Platform::summary() const {
    constexpr auto cloudTitles = names("Google Compute Engine", "AWS", "Azure");
    std::string text(cloud ? cloudTitles.at(raw(*cloud)) : "");
    if (instanceType)
        text += (text.empty() ? "" : " ") + *instanceType;
    text += text.empty() ? "" : ", ";
    if (!hypervisor)
        text += "bare metal";
    else
        text += hypervisor == Hypervisor::Unknown ? "virtual machine" : fmt::format("{} guest", nameOf(*hypervisor));
    return container == Container::None ? text : fmt::format("{}, in a {} container", text, nameOf(container));
}

} // namespace latscope
