#include "ui/diagnostics/authorisation.h"

#include "core/capture/helper_process.h"

#include <QCoreApplication>

namespace latscope {

AuthorisationOutlook queryAuthorisation() {
    return isPrivileged() ? AuthorisationOutlook::Granted : AuthorisationOutlook::Prompts;
}

QString describeOutlook(AuthorisationOutlook outlook) {
    if (outlook == AuthorisationOutlook::Granted)
        return QCoreApplication::translate("Authorisation", "latscope is running as administrator already.");
    return QCoreApplication::translate(
        "Authorisation",
        "Authorising will show the administrator prompt. Only a small helper gets privilege, and it only counts.");
}

} // namespace latscope
