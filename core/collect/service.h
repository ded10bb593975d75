#pragma once

#include "core/collect/sampler.h"
#include "core/wire/connection.h"

#include <functional>

namespace latscope {

using OpenSampler = std::function<Result<std::unique_ptr<Sampler>>(const Request&)>;

/// The helper's whole life: answers requests and sends samples until the front end goes. An error means that the
/// front end broke the protocol.
Result<void> serve(Connection& connection, const OpenSampler& openSampler);

} // namespace latscope
