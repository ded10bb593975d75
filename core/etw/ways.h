#pragma once

// Which profile sources give which metrics.

#include "core/catalog/catalog.h"

namespace latscope::etw {

/// What a source must count during a chase through flushed memory, before its name is believed.
enum class Proof : std::uint8_t { None, Something, OnePerLoad };

/// One count, which Windows may list under any of several names.
struct Need {
    std::vector<std::string> names; ///< the best first
    Proof proof = Proof::OnePerLoad;
    std::optional<EventTerms> encoding; ///< of a raw event, which the user has to register
};

struct Operand {
    Need need;
    bool negative = false;
};

/// One way to a metric.
struct Way {
    Formula formula; ///< without its terms
    std::vector<Operand> numerator;
    std::vector<Operand> denominator;
    bool needsL3 = false;
    bool performanceCoresOnly = false;

    [[nodiscard]] bool serves(const Cpu& cpu) const;
    [[nodiscard]] std::vector<const Need*> needs() const;
};

/// The best first: those of Windows' stock sources, then the catalogue's recipes under the vendor's event names.
std::vector<Way> waysFor(const Machine& machine, const Catalog& catalog);

} // namespace latscope::etw
