// Doctor reports from files, and evidence from a remote helper.

#include "core/doctor/diagnose.h"
#include "core/doctor/fleet.h"

#include <cstdlib>

using namespace latscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    auto report = reportFromJson({data, size});
    if (const auto evidence = evidenceFromJson({data, size}); evidence && !report)
        report = predict({.model = {"GenuineIntel", "Xeon", 6, 0x55, 7}, .cpus = {Cpu{}}}, *evidence);
    if (!report)
        return 0;
    Fleet fleet;
    fleet.add(*report);
    for (const auto format : allOf<ReportFormat>())
        if ((renderReport(*report, format) + fleet.render(format)).find('\x1b') != std::string::npos)
            std::abort();
    if (!reportFromJson(reportToJson(*report)))
        std::abort();
    return 0;
}
