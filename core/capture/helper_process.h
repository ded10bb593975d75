#pragma once

#include "core/capture/notice.h"
#include "core/capture/options.h"
#include "core/wire/connection.h"

namespace latscope {

struct HelperLaunch {
    bool elevated = false;
    Prompt prompt = Prompt::Nobody;
    std::string host; ///< empty for this machine
};

/// A running helper and the connection to it. It has ended by the time this is destroyed.
class HelperProcess {
public:
    static Result<std::unique_ptr<HelperProcess>> launch(const HelperLaunch& how);
    virtual ~HelperProcess() = default;

    virtual Connection& connection() = 0;

    /// Once the connection has closed: what became of the helper, or of the attempt to elevate it.
    virtual Notice explainEnd() = 0;
};

/// Whether a helper started directly already has all the privilege that there is.
bool isPrivileged();

/// Where the helper is: beside this program in a build tree or a tarball, else where packages install it.
std::string helperPath();

} // namespace latscope
