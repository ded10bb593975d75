#pragma once

#include "core/doctor/diagnose.h"
#include "tests/support/synthetic_machine.h"

namespace latscope::test {

/// A synthetic machine for the doctor: a healthy two-socket server as root sees it, until a test changes that.
struct Patient {
    Machine machine = cascadeLake(2, 2);
    Evidence evidence{.dmiVendor = "Dell Inc.",
                      .dmiProduct = "PowerEdge R740",
                      .inventory = cascadeLakePmus(machine),
                      .paranoid = 2,
                      .capPerfmon = true,
                      .capSysAdmin = true,
                      .threadOpen = OpenAnswer::Opened,
                      .cpuOpen = OpenAnswer::Opened,
                      .cyclesOpen = OpenAnswer::Opened};
    Request request = trialRequest();
    Limits limits;

    Patient& without(std::string_view pmuPrefix) {
        std::erase_if(evidence.inventory.pmus, [&](const Pmu& pmu) { return pmu.name.starts_with(pmuPrefix); });
        return *this;
    }

    /// With a core PMU, as a generous hypervisor gives.
    Patient& guest(std::string signature, std::string vendor, std::string product) {
        machine.virtualized = true;
        evidence.hypervisorSignature = std::move(signature);
        evidence.dmiVendor = std::move(vendor);
        evidence.dmiProduct = std::move(product);
        return without("uncore").without("msr");
    }

    /// The helper's trial of every PMU ends with this cause.
    Patient& refused(Cause cause) {
        for (const Bank& bank : plan().banks)
            limits[{bank.pmu, bank.scope}].refused = Refusal{cause, "what the helper saw"};
        return plan().banks.empty() ? *this : refused(cause);
    }

    Patient& ordinaryUser() {
        evidence.capPerfmon = evidence.capSysAdmin = false;
        evidence.cpuOpen = OpenAnswer::Eacces;
        return refused(Cause::Permission);
    }

    [[nodiscard]] Plan plan() const {
        return planCounters(machine, evidence.inventory, *Catalog::builtIn(), request, limits).plan;
    }
    [[nodiscard]] Report report() const { return diagnose(plan(), evidence); }
};

} // namespace latscope::test
