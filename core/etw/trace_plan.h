#pragma once

#include "core/etw/profile_source.h"
#include "core/etw/record.h"
#include "core/etw/ways.h"

namespace latscope::etw {

/// Each sample wakes every CPU and flushes the trace, which is too much work for a shorter one.
inline constexpr Duration shortestTraceInterval = 10ms;

/// What trials have shown.
struct TraceLimits {
    std::optional<Refusal> refused;
    std::map<SourceId, Refusal> distrusted;
    std::size_t mostSources = maxTraceSources;
};

struct ChosenSource {
    ProfileSource source;
    Proof proof = Proof::None;
};

/// Each bank of the plan has one group, which holds `sources` in order.
struct TraceDraft {
    Plan plan;
    std::vector<ChosenSource> sources;
};

/// Decides what to count, and says why each other metric is absent. Pure: without limits it predicts what an
/// elevated helper would get.
TraceDraft planTrace(const Machine& machine, const SourceList& list, const Catalog& catalog, const Request& request,
                     const TraceLimits& limits = {});

/// The raw events that the user would have to register for a metric.
std::vector<Need> eventsToRegister(Metric metric, const Machine& machine, const SourceList& list,
                                   const Catalog& catalog);

} // namespace latscope::etw
