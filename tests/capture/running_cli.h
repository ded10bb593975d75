#pragma once

#include "tests/support/programs.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>

namespace latscope::test {

inline QList<QJsonValue> jsonLines(const QByteArray& text) {
    QList<QJsonValue> lines;
    for (const auto& line : text.trimmed().split('\n'))
        if (!line.isEmpty())
            lines.append(QJsonDocument::fromJson(line).object());
    return lines;
}

inline QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// A process that has ended counts as gone even if nobody has reaped it yet.
inline bool isRunning(qint64 pid) {
    const auto stat = contentsOf(QStringLiteral("/proc/%1/stat").arg(pid));
    return !stat.isEmpty() && !stat.contains(") Z ");
}

/// Machine-wide software events need root or a paranoid level of 0.
inline bool mayCountMachineWide() {
    static const bool may =
        runCli({"stat", "--metrics", "os", "--source", "counters", "--interval", "1ms", "--count", "1"}).status == 0;
    return may;
}

/// latscope-cli, once it has printed something.
struct RunningCli : QProcess {
    explicit RunningCli(const QStringList& arguments) {
        start(builtProgram("latscope-cli"), arguments);
        waitForReadyRead(60'000);
    }

    [[nodiscard]] QList<qint64> children() const {
        QList<qint64> ids;
        if (processId() == 0)
            return ids;
        for (const auto& id : runProgram("pgrep", {"-P", QString::number(processId())}).out.split('\n'))
            if (!id.isEmpty())
                ids.append(id.toLongLong());
        return ids;
    }
};

} // namespace latscope::test
