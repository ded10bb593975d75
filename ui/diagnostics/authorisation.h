#pragma once

#include <QString>

namespace latscope {

/// What would happen if the user chose to authorise the helper now.
enum class AuthorisationOutlook : std::uint8_t { Granted, Prompts, Refused, NoService, NoLauncher };

/// Asks the system without showing a dialog. It may wait for a service, so keep it off the GUI thread.
AuthorisationOutlook queryAuthorisation();

/// One sentence.
QString describeOutlook(AuthorisationOutlook outlook);

} // namespace latscope
