#include "core/machine/machine.h"
#include "core/machine/pmu.h"
#include "tests/support/programs.h"
#include "tests/support/test.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace latscope;
using namespace latscope::test;

namespace {

QJsonObject expectedDumps() {
    QFile file(sharedPath("machines/expected.json"));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll())["dumps"].toObject() : QJsonObject();
}

template <class Ids>
QJsonArray toArray(const Ids& ids) {
    QJsonArray array;
    for (const auto id : ids)
        array.append(int(id));
    return array;
}

template <class Id>
QJsonObject cpusBy(const Machine& machine, Id Cpu::*member) {
    std::map<Id, CpuSet> sets;
    for (const Cpu& cpu : machine.cpus)
        sets[cpu.*member].insert(cpu.id);
    QJsonObject lists;
    for (const auto& [id, cpus] : sets)
        lists[QString::number(int(id))] = QString::fromStdString(formatCpuList(cpus));
    return lists;
}

} // namespace

class TopologyTest : public QObject {
    Q_OBJECT

private slots:
    void matchesEveryDump_data() {
        SKIP_UNLESS(!expectedDumps().isEmpty(), "the machine dumps of ../shared are absent");
        QTest::addColumn<QJsonObject>("expected");
        const auto dumps = expectedDumps();
        QCOMPARE(dumps.size(), QDir(sharedPath("machines")).entryList({"*.tar.bz2"}).size());
        for (const QString& name : dumps.keys())
            QTest::newRow(qPrintable(name)) << dumps[name].toObject();
    }
    void matchesEveryDump() {
        QFETCH(const QJsonObject, expected);
        const QTemporaryDir scratch;
        QCOMPARE(runProgram("tar", {"-xf", sharedPath("machines/" + expected["file"].toString()), "-C", scratch.path()})
                     .status,
                 0);
        const auto machine = discoverMachine(scratch.filePath(QTest::currentDataTag()).toStdString());
        VERIFY_OK(machine);

        QCOMPARE(int(machine->cpus.size()), expected["online_count"].toInt());
        if (expected["online_cpus"].isArray())
            QCOMPARE(toArray(machine->online()), expected["online_cpus"].toArray());
        QCOMPARE(toArray(machine->offline), expected["offline_cpus"].toArray());
        QCOMPARE(int(machine->coreCount()), expected["physical_cores"].toInt());
        QCOMPARE(cpusBy(*machine, &Cpu::l3).size(), expected["l3_groups"].toInt());
        QCOMPARE(machine->socketsKnown, !expected["sockets"].isNull());
        if (machine->socketsKnown)
            QCOMPARE(cpusBy(*machine, &Cpu::socket), expected["socket_cpus"].toObject());

        std::vector<NodeId> nodes;
        std::vector<NodeId> withoutCpus;
        auto nodeCpus = cpusBy(*machine, &Cpu::node);
        for (const MemoryNode& node : machine->nodes) {
            nodes.push_back(node.id);
            if (!node.hasCpus) {
                withoutCpus.push_back(node.id);
                nodeCpus[QString::number(raw(node.id))] = "";
            }
        }
        QCOMPARE(toArray(nodes), expected["numa_nodes"].toArray());
        QCOMPARE(toArray(withoutCpus), expected["cpuless_nodes"].toArray());
        QCOMPARE(nodeCpus, expected["node_cpus"].toObject());

        CpuSet allowed;
        for (const Cpu& cpu : machine->cpus)
            if (cpu.allowed)
                allowed.insert(cpu.id);
        QCOMPARE(toArray(allowed), expected["allowed_cpus"].toArray(toArray(machine->online())));

        // The Core i7-1370P has six performance cores of two threads, then eight efficiency cores.
        const QJsonObject hybrid{{"1", "0-11"}, {"2", "12-19"}};
        const QJsonObject uniform{{"0", QString::fromStdString(formatCpuList(machine->online()))}};
        QCOMPARE(cpusBy(*machine, &Cpu::kind), expected["file"].toString().contains("hybrid") ? hybrid : uniform);
    }

    void refusesARootWithoutSysfs() {
        const QTemporaryDir empty;
        VERIFY_ERROR(discoverMachine(empty.path().toStdString()), "sys/devices/system/cpu");
    }

    void bitsFillEachRangeFromTheLowest() {
        const Pmu pmu{.name = "amd_df",
                      .format = {{"event", "config:0-7,32-37"}, {"umask", "config:8-15,24-27"}, {"nc", "config1:62"}}};
        QCOMPARE(*pmu.encode(*parseTerms("event=0x11f,umask=0x7fe,nc=1")), (EventConfig{0x10700fe1f, 1ULL << 62, 0}));
        VERIFY_ERROR(pmu.encode({{"umask", 0x1000}}), "does not fit");
        VERIFY_ERROR(pmu.encode({{"cmask", 1}}), "no 'cmask' field");
    }
};
LATSCOPE_TEST(TopologyTest);

#include "topology_test.moc"
