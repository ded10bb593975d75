#include "tests/catalog/generated_docs.h"
#include "tests/support/programs.h"
#include "tests/support/test.h"

#include <QFile>

using namespace latscope;
using namespace latscope::test;

class DocsTest : public QObject {
    Q_OBJECT

private slots:
    void pagesAreCurrent_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("docs/metrics.md") << QByteArray::fromStdString(metricsPage(*Catalog::builtIn()));
        QTest::newRow("docs/support.md") << QByteArray::fromStdString(supportPage(*Catalog::builtIn()));
    }
    void pagesAreCurrent() {
        QFETCH(QByteArray, text);
        QFile page(sourcePath(QTest::currentDataTag()));
        if (qEnvironmentVariableIsSet("LATSCOPE_UPDATE_DOCS")) {
            QVERIFY(page.open(QIODevice::WriteOnly) && page.write(text) == text.size());
            page.close();
        }
        QVERIFY(page.open(QIODevice::ReadOnly | QIODevice::Text));
        QVERIFY2(page.readAll() == text, "it is out of date; run this test with LATSCOPE_UPDATE_DOCS=1");
    }
};
LATSCOPE_TEST(DocsTest);

#include "docs_test.moc"
