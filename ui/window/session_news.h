#pragma once

#include "ui/session/session.h"
#include "ui/window/banners.h"

namespace latscope {

/// Says in banners what happens to a session: the end of its capture, lost samples, trimming, damage.
class SessionNews : public QObject {
    Q_OBJECT

public:
    SessionNews(Session& session, Banners& banners);

    void reportDamage(const Error& error);

private:
    void reportEnd(const std::optional<Error>& error);
    void reportNotice(const Notice& notice);
    void reportContents();

    Session& session_;
    Banners& banners_;
    std::uint64_t lostSamples_ = 0;
    bool saidDropped_ = false;
    bool saidUnfinished_ = false;
};

/// Asks for a password now, whatever was chosen at the start.
void authorise(LiveCapture& capture);

} // namespace latscope
