#pragma once

#include <QTest>

#include <functional>
#include <memory>

namespace latscope::test {

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make);

/// Runs every registered class, or only the one that the first argument names. The rest go to Qt Test.
int runTests(QStringList arguments);

} // namespace latscope::test

/// Adds a Qt Test class to its folder's test program.
#define LATSCOPE_TEST(Class)                                                                                           \
    static const bool registered##Class = latscope::test::registerTest(#Class, [] { return std::make_unique<Class>(); })

/// Fails with the error of a Result.
#define VERIFY_OK(expression)                                                                                          \
    do {                                                                                                               \
        const auto& verified_ = (expression);                                                                          \
        QVERIFY2(verified_, verified_ ? "" : verified_.error().message.c_str());                                       \
    } while (false)

/// Fails unless a Result is an error whose message contains `words`.
#define VERIFY_ERROR(expression, words)                                                                                \
    do {                                                                                                               \
        const auto& verified_ = (expression);                                                                          \
        QVERIFY2(!verified_, "it succeeded");                                                                          \
        QVERIFY2(verified_.error().message.find(words) != std::string::npos, verified_.error().message.c_str());       \
    } while (false)

/// Fails unless `actual` is within a fraction `tolerance` of `expected`.
#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        const double actual_ = (actual);                                                                               \
        const double expected_ = (expected);                                                                           \
        QVERIFY2(qAbs(actual_ - expected_) <= (tolerance)*qAbs(expected_),                                             \
                 qPrintable(QStringLiteral(#actual " is %1, not %2").arg(actual_).arg(expected_)));                    \
    } while (false)

/// Skips a test whose outside requirement is missing, except in CI, where nothing may be missing.
#define SKIP_UNLESS(condition, message)                                                                                \
    do {                                                                                                               \
        if (!(condition) && qEnvironmentVariableIsSet("CI"))                                                           \
            QFAIL(message);                                                                                            \
        if (!(condition))                                                                                              \
            QSKIP(message);                                                                                            \
    } while (false)
