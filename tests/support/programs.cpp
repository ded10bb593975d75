#include "tests/support/programs.h"

#include <QCoreApplication>
#include <QDir>
#include <QFile>

namespace latscope::test {

QString builtProgram(const QString& name) {
    return QDir(QCoreApplication::applicationDirPath()).filePath(name);
}

QString sourcePath(const QString& relative) {
    QFile note(builtProgram("../source-directory.txt"));
    const auto top = note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString();
    return QDir::cleanPath(QDir(top).filePath(relative));
}

QString sharedPath(const QString& relative) {
    return QDir(qEnvironmentVariable("LATSCOPE_SHARED", sourcePath("../shared"))).filePath(relative);
}

Outcome runProgram(const QString& program, const QStringList& arguments, int timeoutSeconds) {
    QProcess process;
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(program, arguments);
    const bool finished =
        process.waitForFinished(timeoutSeconds * 1000) && process.exitStatus() == QProcess::NormalExit;
    return {finished ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace latscope::test
