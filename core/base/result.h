#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <variant>

namespace latscope {

struct Error {
    std::string message;   ///< names the cause, and the remedy where there is one; lower case, no full stop
    std::error_code code;  ///< for callers that branch on the cause
    bool badUsage = false; ///< the command line is at fault, so the exit status is 2
};

template <class... Args>
[[nodiscard]] Error failure(fmt::format_string<Args...> format, Args&&... args) {
    return {fmt::format(format, std::forward<Args>(args)...), {}};
}

template <class... Args>
[[nodiscard]] Error usageFailure(fmt::format_string<Args...> format, Args&&... args) {
    return {fmt::format(format, std::forward<Args>(args)...), {}, true};
}

/// "WHAT: the system's words", from errno or GetLastError().
[[nodiscard]] Error systemFailure(std::string_view what);

/// A value, or the error that prevented it.
template <class T>
class [[nodiscard]] Result {
public:
    template <class From = T>
    Result(From&& value) requires(std::is_convertible_v<From, T> && !std::is_same_v<std::decay_t<From>, Error>)
        : state_(std::in_place_index<0>, std::forward<From>(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &std::get<0>(state_); }
    const T* operator->() const { return &std::get<0>(state_); }
    [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    [[nodiscard]] const Error& error() const { return error_.value(); }

private:
    std::optional<Error> error_;
};

} // namespace latscope

/// Returns the error of a failed Result to the caller.
#define LATSCOPE_TRY(expression)                                                                                       \
    do {                                                                                                               \
        if (const auto& tried_ = (expression); !tried_)                                                                \
            return tried_.error();                                                                                     \
    } while (false)
