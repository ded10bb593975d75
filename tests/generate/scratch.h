#pragma once

#include "core/base/files.h"

#include <QDir>
#include <QFile>
#include <QTemporaryDir>

namespace latscope::test {

/// A temporary folder whose name has a space, an accent and the characters that are special in a URI.
class Scratch {
public:
    [[nodiscard]] Path folder() const { return toPath(directory_.path().toStdString()); }
    [[nodiscard]] Path operator/(std::string_view name) const { return folder() / toPath(name); }

private:
    QTemporaryDir directory_{QDir::tempPath() + QStringLiteral("/caf\u00e9 50%?#-XXXXXX")};
};

inline QString textOf(const Path& path) {
    return QString::fromStdString(toText(path));
}

inline QByteArray bytesOf(const Path& path) {
    QFile file(textOf(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

inline bool putBytes(const Path& path, const QByteArray& bytes) {
    QFile file(textOf(path));
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size();
}

} // namespace latscope::test
