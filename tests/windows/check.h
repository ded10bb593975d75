#pragma once

// A test harness without Qt, so that these tests cross-build in seconds.

#include "core/base/win32_windows.h"

#include <stdexcept>
#include <vector>

namespace latscope::test {

bool addTest(const char* name, void (*body)());

/// Throws, which fails the running test.
void check(bool holds, const char* what, int line);

template <class T>
T succeeded(Result<T> result) {
    if (!result)
        throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>)
        return *std::move(result);
}

template <class T>
bool failsWith(const Result<T>& result, std::string_view words) {
    return !result && result.error().message.find(words) != std::string::npos;
}

/// The path of this program, which plays other processes too: see main.cpp.
std::string thisProgram();

/// Waits for the process, and returns its exit status.
DWORD exitStatusOf(const UniqueHandle& process);

} // namespace latscope::test

#define TEST(name)                                                                                                     \
    static void name();                                                                                                \
    static const bool name##Added = latscope::test::addTest(#name, name);                                              \
    static void name()

#define CHECK(...) latscope::test::check(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)
