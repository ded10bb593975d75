#pragma once

#include "core/catalog/catalog.h"

namespace latscope::test {

/// docs/metrics.md, from the metric table and the catalogue's recipes.
std::string metricsPage(const Catalog& catalog);

/// docs/support.md, from the catalogue.
std::string supportPage(const Catalog& catalog);

} // namespace latscope::test
