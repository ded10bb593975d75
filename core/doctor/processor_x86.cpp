#include "core/doctor/processor.h"

#include "core/base/text.h"

#include <cpuid.h>

#include <cstring>

namespace latscope {
namespace {

struct CpuidLeaf {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

    explicit CpuidLeaf(unsigned leaf) { __cpuid_count(leaf, 0, eax, ebx, ecx, edx); }
};

std::string spelledBy(const std::array<unsigned, 3>& registers) {
    std::string text(sizeof registers, '\0');
    std::memcpy(text.data(), registers.data(), sizeof registers);
    return std::string(trim(text));
}

std::string signatureAt(unsigned leaf) {
    const CpuidLeaf answer(leaf);
    return spelledBy({answer.ebx, answer.ecx, answer.edx});
}

} // namespace

void askProcessor(Evidence& evidence) {
    constexpr unsigned hypervisorBit = 1U << 31;
    if ((CpuidLeaf(1).ecx & hypervisorBit) != 0) {
        // KVM and Xen move their signature up when they also offer Hyper-V's interface.
        const auto second = signatureAt(0x40000100);
        evidence.hypervisorSignature =
            second == "KVMKVMKVM" || second == "XenVMMXenVMM" ? second : signatureAt(0x40000000);
    }
    // AMD's four legacy counters have no flag, so only Intel's answer can be a "no".
    const CpuidLeaf basic(0);
    if (spelledBy({basic.ebx, basic.edx, basic.ecx}) == "GenuineIntel" && basic.eax >= 0xa)
        evidence.cpuOffersPmu = (CpuidLeaf(0xa).eax & 0xff) != 0;
}

} // namespace latscope
