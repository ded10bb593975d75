#include "core/doctor/evidence.h"

#include "core/base/json.h"

namespace latscope {

// A remote helper may be of another version: a new member needs a default, and an old one keeps its name.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Pmu, name, type, cpus, format, aliases, driver, rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PmuInventory, pmus, nmiWatchdog, pmmModules)
namespace etw {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProfileSource, id, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SourceList, listing, sources)
} // namespace etw
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WindowsEvidence, elevated, hyperVRoot, wine, profileSources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Evidence, live, hypervisorSignature, cpuOffersPmu, dmiVendor,
                                                dmiProduct, biosVersion, azureAssetTag, xenGuest, container, inventory,
                                                uncoreDriverLoaded, smtControl, paranoid, capPerfmon, capSysAdmin,
                                                mayGainPerfmon, mayGainSysAdmin, userNamespace, seccompFilter,
                                                securityModule, lockdown, descriptorLimit, threadOpen, cpuOpen,
                                                cyclesOpen, perfUsers, registerTools, windows)

bool Evidence::listsPmu(std::string_view prefix) const {
    return std::ranges::any_of(inventory.pmus, [&](const Pmu& pmu) { return pmu.name.starts_with(prefix); });
}

std::string evidenceToJson(const Evidence& evidence) {
    return dumpJson(evidence);
}

Result<Evidence> evidenceFromJson(std::string_view text) {
    constexpr std::size_t maxPmus = 2048;
    if (text.size() > maxEvidenceBytes)
        return failure("the evidence is past the limit of {} MiB", maxEvidenceBytes >> 20);
    auto evidence = catchJsonErrors("the evidence", [&] { return parseJson(text).get<Evidence>(); });
    LATSCOPE_TRY(evidence);
    const auto& pmus = evidence->inventory.pmus;
    const auto rotatesOddly = [](const Pmu& pmu) { return pmu.rotation < 0s || pmu.rotation > 1000h; };
    if (pmus.size() > maxPmus || std::ranges::any_of(pmus, rotatesOddly))
        return failure("the evidence lists more than {} PMUs, or one with an impossible rotation time", maxPmus);
    return evidence;
}

} // namespace latscope
