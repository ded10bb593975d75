#pragma once

#include <QProcess>

namespace latscope::test {

/// The path of a built program, such as "latscope-cli".
QString builtProgram(const QString& name);

/// A file of the checkout.
QString sourcePath(const QString& relative);

/// A file of the reference folder `shared`, which lies beside the checkout or where LATSCOPE_SHARED says.
QString sharedPath(const QString& relative);

struct Outcome {
    int status = -1; ///< -1 after a crash or a time-out
    QByteArray out;
    QByteArray err;
};

Outcome runProgram(const QString& program, const QStringList& arguments, int timeoutSeconds = 120);

inline Outcome runCli(const QStringList& arguments) {
    return runProgram(builtProgram("latscope-cli"), arguments);
}

} // namespace latscope::test
