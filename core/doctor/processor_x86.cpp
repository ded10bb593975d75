#include "core/doctor/processor.h"

#include "core/base/intrinsics_x86.h"
#include "core/base/text.h"

namespace latscope {
namespace {

std::string signatureAt(unsigned leaf) {
    const CpuidLeaf answer(leaf);
    return std::string(trim(spelledBy({answer.ebx, answer.ecx, answer.edx})));
}

} // namespace

void askProcessor(Evidence& evidence) {
    if (hasHypervisorBit()) {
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
