#include "tests/support/test.h"

#include <QApplication>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    return latscope::test::runTests(QApplication::arguments());
}
