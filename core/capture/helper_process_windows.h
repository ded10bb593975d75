#pragma once

#include "core/base/win32_windows.h"
#include "core/capture/helper_process.h"

#include <functional>

namespace latscope {

/// Starts a program and returns its handle. It is called on a thread of its own, so it may wait for a person.
using StartProgram = std::function<Result<UniqueHandle>(const std::wstring& path, const std::wstring& arguments)>;

Result<UniqueHandle> startDirectly(const std::wstring& path, const std::wstring& arguments);
/// Shows the UAC prompt. A refusal has the code ERROR_CANCELLED.
Result<UniqueHandle> startThroughUac(const std::wstring& path, const std::wstring& arguments);

/// Returns at once. The connection comes to life when the helper has been started and has proven who it is.
Result<std::unique_ptr<HelperProcess>> launchHelperWith(StartProgram start);

} // namespace latscope
