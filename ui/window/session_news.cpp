#include "ui/window/session_news.h"

#include "ui/theme/axis.h"
#include "ui/theme/wording.h"

namespace latscope {

void authorise(LiveCapture& capture) {
    CaptureOptions options = capture.options();
    options.elevate = Elevate::Always;
    if (options.source == SourceChoice::Probe)
        options.source = SourceChoice::Both;
    capture.change(options);
}

SessionNews::SessionNews(Session& session, Banners& banners) : QObject(&banners), session_(session), banners_(banners) {
    connect(&session, &Session::advanced, this, &SessionNews::reportContents);
    connect(&session, &Session::failed, this, &SessionNews::reportDamage);
    if (const LiveCapture* capture = session.capture()) {
        connect(capture, &LiveCapture::ended, this, &SessionNews::reportEnd);
        connect(capture, &LiveCapture::noticed, this, &SessionNews::reportNotice);
        connect(capture, &LiveCapture::started, this, [this] { banners_.retract("ended"); });
    }
}

void SessionNews::reportDamage(const Error& error) {
    banners_.post("damage", Banners::Tone::Failure, asSentence(error.message));
}

void SessionNews::reportEnd(const std::optional<Error>& error) {
    LiveCapture& capture = *session_.capture();
    const bool hasData = session_.contents().extent.length() > Duration();
    std::vector<Banners::Offer> offers{{tr("Restart"), [&capture] { capture.start(); }}};
    if (error && capture.options().source == SourceChoice::Counters)
        offers.push_back({tr("Use the probe"), [&capture] {
                              CaptureOptions options = capture.options();
                              options.source = SourceChoice::Auto;
                              capture.change(options);
                          }});
    banners_.retract("notice");
    if (!error && capture.endedWithProcess()) // ProgramActions tells of that
        return;
    if (!error)
        banners_.post("ended", Banners::Tone::Note, tr("The capture has ended."), offers);
    else if (hasData)
        banners_.post("ended", Banners::Tone::Failure,
                      tr("The capture stopped. %1 The data so far is kept.").arg(asSentence(error->message)), offers);
    else
        banners_.post("ended", Banners::Tone::Failure,
                      tr("The capture could not start. %1").arg(asSentence(error->message)), offers);
}

void SessionNews::reportNotice(const Notice& notice) {
    using enum Notice::Kind;
    const QString text = asSentence(notice.message);
    if (notice.kind == Authorised)
        banners_.retract("notice");
    else if (notice.kind == Dismissed || notice.kind == Denied)
        banners_.post("notice", Banners::Tone::Warning, text,
                      {{tr("Authorise"), [this] { authorise(*session_.capture()); }}});
    else
        banners_.post("notice", notice.kind == Authorising ? Banners::Tone::Note : Banners::Tone::Warning, text);
}

void SessionNews::reportContents() {
    const Contents& contents = session_.contents();
    // Once dismissed, it returns only when the loss has doubled.
    const bool shown = !banners_.textOf("lost").isEmpty();
    if (session_.isGrowing() && contents.lostSamples > (shown ? lostSamples_ : 2 * lostSamples_)) {
        lostSamples_ = contents.lostSamples;
        banners_.post("lost", Banners::Tone::Warning,
                      tr("Samples lost: %1. The machine was too busy for this interval. A red strip marks each place; "
                         "the values there still cover the whole time.")
                          .arg(lostSamples_));
    }
    if (contents.dropped && (!std::exchange(saidDropped_, true) || !banners_.textOf("dropped").isEmpty()))
        banners_.post("dropped", Banners::Tone::Warning,
                      tr("This capture outgrew its space on disk, so everything before %1 was dropped.")
                          .arg(formatElapsed(contents.extent.from, 1s)));
    const bool died = !session_.capture() && !session_.isGrowing() && !contents.finished;
    if (died && !std::exchange(saidUnfinished_, true))
        banners_.post(
            "unfinished", Banners::Tone::Note,
            tr("The program that wrote this recording did not finish. Up to its last second may be missing."));
}

} // namespace latscope
