#include "ui/diagnostics/authorisation.h"

#include "core/capture/helper_process.h"

#include <PolkitQt1/Authority>
#include <PolkitQt1/Subject>
#include <QCoreApplication>
#include <QStandardPaths>

#include <mutex>

namespace latscope {
namespace {

using PolkitQt1::Authority;

Authority::Result checkAction(const QString& action) {
    Authority* authority = Authority::instance();
    // An error fails every later check until it is cleared. Without a bus, there is nothing to ask again.
    if (authority->lastError() != Authority::E_GetAuthority)
        authority->clearError();
    return authority->checkAuthorizationSync(action, PolkitQt1::UnixProcessSubject(QCoreApplication::applicationPid()),
                                             Authority::None);
}

} // namespace

AuthorisationOutlook queryAuthorisation() {
    if (QStandardPaths::findExecutable("pkexec").isEmpty())
        return AuthorisationOutlook::NoLauncher;

    static std::mutex oneAuthority;
    const std::scoped_lock lock(oneAuthority);
    // pkexec uses our action only for the installed helper, and only if the policy was installed with it.
    const bool installed = helperPath().ends_with("/libexec/latscope/latscope-helper");
    auto answer = installed ? checkAction("io.github.latscope.count") : Authority::Unknown;
    if (answer == Authority::Unknown)
        answer = checkAction("org.freedesktop.policykit.exec");
    switch (answer) {
    case Authority::Yes: return AuthorisationOutlook::Granted;
    case Authority::Challenge: return AuthorisationOutlook::Prompts;
    case Authority::No: return AuthorisationOutlook::Refused;
    default: return AuthorisationOutlook::NoService;
    }
}

QString describeOutlook(AuthorisationOutlook outlook) {
    switch (outlook) {
    case AuthorisationOutlook::Granted:
        return QCoreApplication::translate("Authorisation", "Authorising will succeed without a password.");
    case AuthorisationOutlook::Prompts:
        return QCoreApplication::translate(
            "Authorisation",
            "Authorising will ask for a password. Only a small helper gets privilege, and it only counts.");
    case AuthorisationOutlook::Refused:
        return QCoreApplication::translate(
            "Authorisation", "Authorising will be refused: polkit's rules do not allow it for this account.");
    case AuthorisationOutlook::NoService:
        return QCoreApplication::translate("Authorisation", "Authorising needs polkit, which is not running.");
    case AuthorisationOutlook::NoLauncher:
        return QCoreApplication::translate("Authorisation", "Authorising needs pkexec, which is not installed.");
    }
    return {};
}

} // namespace latscope
