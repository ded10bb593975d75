#include "tests/support/test.h"

#include <map>

namespace latscope::test {
namespace {

auto& registry() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> classes;
    return classes;
}

} // namespace

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make) {
    return registry().emplace(name, std::move(make)).second;
}

int runTests(QStringList arguments) {
    const QString only = registry().contains(arguments.value(1)) ? arguments.takeAt(1) : QString();
    bool failed = registry().empty();
    for (const auto& [name, make] : registry())
        if (only.isEmpty() || only == name)
            failed |= QTest::qExec(make().get(), arguments) != 0;
    return failed ? 1 : 0;
}

} // namespace latscope::test
