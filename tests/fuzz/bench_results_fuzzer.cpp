// Whatever a recording holds as benchmark results is refused, or can be printed in every format and read back.

#include "core/bench/text_formats.h"

#include <cstdlib>

using namespace latscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const auto results = benchResultsFromJson({data, size});
    if (!results)
        return 0;
    for (const auto benchmark : allOf<Benchmark>())
        if (results->conditionsOf(benchmark) != nullptr &&
            benchmarkToTable(*results, benchmark).find('\033') != std::string::npos)
            std::abort();
    benchResultsToCsv(*results);
    if (!benchResultsFromJson(benchResultsToJson(*results)))
        std::abort();
    return 0;
}
