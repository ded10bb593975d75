// dismissing-agent COMMAND...: runs the command with a polkit agent whose user always presses Cancel.

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/process/command.h"

#include <QCoreApplication>
#include <QDBusArgument>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>

#include <thread>

using namespace latscope;

namespace {

class Agent final : public QDBusVirtualObject {
    [[nodiscard]] QString introspect(const QString&) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& bus) override {
        std::fprintf(stderr, "agent saw: %s\n", qPrintable(message.arguments().value(1).toString()));
        return bus.send(message.createErrorReply("org.freedesktop.PolicyKit1.Error.Cancelled", "dismissed"));
    }
};

QVariant subjectOf(ProcessId process) {
    const auto stat = readSmallFile(fmt::format("/proc/{}/stat", raw(process))).value_or("");
    const auto startTime = parseUnsigned(split(std::string_view(stat).substr(stat.rfind(')') + 1), " ").at(19));
    QDBusArgument subject;
    subject.beginStructure();
    subject << QStringLiteral("unix-process")
            << QVariantMap{{"pid", raw(process)}, {"start-time", qulonglong(startTime.value_or(0))}};
    subject.endStructure();
    return QVariant::fromValue(subject);
}

} // namespace

int main(int argc, char** argv) {
    const auto command = Command::hold(std::vector<std::string>(argv + 1, argv + argc));
    const QCoreApplication application(argc, argv);
    Agent agent;
    auto bus = QDBusConnection::systemBus();
    bus.registerVirtualObject("/agent", &agent);
    auto call = QDBusMessage::createMethodCall("org.freedesktop.PolicyKit1", "/org/freedesktop/PolicyKit1/Authority",
                                               "org.freedesktop.PolicyKit1.Authority", "RegisterAuthenticationAgent");
    if (const auto reply = bus.call(call << subjectOf((*command)->id()) << "C"
                                         << "/agent");
        reply.type() != QDBusMessage::ReplyMessage || !(*command)->release())
        qFatal("cannot register the agent or run the command: %s", qPrintable(reply.errorMessage()));

    const std::jthread waiter(
        [&] { QMetaObject::invokeMethod(qApp, [status = (*command)->wait()] { QCoreApplication::exit(status); }); });
    return QCoreApplication::exec();
}
