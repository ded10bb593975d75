#include "core/etw/record.h"

#include "core/etw/layout.h"

#include <cstring>

namespace latscope::etw {

std::variant<std::monostate, SwitchRecord, LossRecord> decodeRecord(const void* eventRecord, std::size_t sources) {
    RecordLayout record;
    std::memcpy(&record, eventRecord, sizeof record);
    if (record.provider == lostEvents)
        return LossRecord{};
    if (record.provider != threadEvents || record.opcode != contextSwitchOpcode || sources > maxTraceSources)
        return {};
    for (std::size_t i = 0; i < record.itemCount; ++i) {
        ExtendedItem item;
        std::memcpy(&item, record.items + i, sizeof item);
        if (item.type != counterItemType || item.bytes != sources * sizeof(std::uint64_t))
            continue;
        const bool wide = (record.flags & wideProcessorIndexFlag) != 0;
        SwitchRecord decoded{record.processor & (wide ? 0xffffU : 0xffU), Ticks(record.timestamp)};
        std::memcpy(decoded.totals.data(), item.data, item.bytes);
        return decoded;
    }
    return {};
}

} // namespace latscope::etw
