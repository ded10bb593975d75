#pragma once

#include "core/collect/sampler.h"
#include "core/wire/connection.h"

#include <functional>

namespace latscope {

/// What a helper can do for its front end.
struct Services {
    std::function<Result<std::unique_ptr<Sampler>>(const Request&)> openSampler;
    std::function<std::string()> evidence; ///< the doctor's, as JSON
};

/// The helper's whole life: answers requests and sends samples until the front end goes. An error means that the
/// front end broke the protocol.
Result<void> serve(Connection& connection, const Services& services);

} // namespace latscope
