#include "tests/support/programs.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace latscope;

namespace {

/// Runs `bench numa` on both nodes, then on one. Prints its JSON, and how many small pages each node gave meanwhile.
constexpr const char* labScript = R"(
    cp "$0"/latscope-cli /tmp
    echo never > /sys/kernel/mm/transparent_hugepage/enabled
    mkdir /tmp/groups && mount -t cgroup2 none /tmp/groups && echo +cpuset > /tmp/groups/cgroup.subtree_control
    mkdir /tmp/groups/bench && echo $$ > /tmp/groups/bench/cgroup.procs
    given() { sed -n 's/numa_hit //p' /sys/devices/system/node/node0/numastat /sys/devices/system/node/node1/numastat; }
    for nodes in 0-1 0; do
        echo $nodes > /tmp/groups/bench/cpuset.mems
        before=$(given)
        /tmp/latscope-cli bench numa --format json --max-mib 64
        set -- $before $(given)
        echo "[$(($3 - $1)), $(($4 - $2))]"
    done
)";
constexpr int pagesIn64Mebibytes = 16384;

} // namespace

/// An emulator's timings mean nothing, but its kernel places pages as a real one does.
class BenchLabTest : public QObject {
    Q_OBJECT

private slots:
    void pagesLandOnTheirNodes() {
        SKIP_UNLESS(QFile::exists(test::sharedPath("lab/lab")), "needs the lab");
        const auto outcome = test::runProgram(
            test::sharedPath("lab/lab"),
            {"--timeout", "900", "clx-2s-pmm", "--", "sh", "-c", labScript, test::builtProgram(".")}, 1000);
        const auto lines = outcome.out.trimmed().split('\n');
        QVERIFY2(outcome.status == 0 && lines.size() == 4, outcome.out + outcome.err);
        const auto pathsIn = [&](int line) { return QJsonDocument::fromJson(lines[line])["paths"].toArray(); };
        const auto pagesGiven = [&](int line, int node) { return QJsonDocument::fromJson(lines[line])[node].toInt(); };

        const auto paths = pathsIn(0);
        QCOMPARE(paths.size(), 4);
        for (int i = 0; i < paths.size(); ++i) {
            const QJsonValue path = paths[i];
            QCOMPARE(path["cpu_node"].toInt(-1), i / 2);
            QCOMPARE(path["memory_node"].toInt(-1), i % 2);
            QCOMPARE(path["threads"].toInt(), 4);
            QVERIFY(path["verified"].toBool() && path["latency_ns"].toDouble() > 0 && path["read_gbps"].toDouble() > 0);
        }
        // The kernel's own count, apart from the benchmark's check: each node gave a whole buffer.
        QVERIFY2(pagesGiven(1, 0) >= pagesIn64Mebibytes && pagesGiven(1, 1) >= pagesIn64Mebibytes, lines[1]);

        const auto confined = pathsIn(2);
        QCOMPARE(confined.size(), 4);
        for (const auto& path : confined) {
            const bool allowed = path[u"memory_node"].toInt() == 0;
            QCOMPARE(path[u"latency_ns"].isDouble(), allowed);
            QCOMPARE(path[u"reason"].toString(), allowed ? "" : "node 1 is outside this process's cpuset");
        }
        QVERIFY2(pagesGiven(3, 0) >= pagesIn64Mebibytes && pagesGiven(3, 1) < pagesIn64Mebibytes / 8, lines[3]);
    }
};
LATSCOPE_TEST(BenchLabTest);

#include "lab_test.moc"
