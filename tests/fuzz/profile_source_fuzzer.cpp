// The list of profile sources that Windows gives.

#include "core/etw/profile_source.h"

using namespace latscope;

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
    if (const auto sources = etw::decodeProfileSources({data, size})) {
        const etw::SourceList list{.sources = *sources};
        if (!sources->empty() && list.find(sources->back().name) == nullptr)
            std::abort();
    }
    return 0;
}
