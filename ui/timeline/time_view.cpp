#include "ui/timeline/time_view.h"

namespace latscope {
namespace {

constexpr std::size_t undoDepth = 200;
constexpr int gesturePauseMs = 700;

Duration scaled(Duration duration, double factor) {
    return std::chrono::round<Duration>(duration * factor);
}

} // namespace

TimeView::TimeView(QObject* parent) : QObject(parent) {
    summaryTimer_.setSingleShot(true);
    connect(&summaryTimer_, &QTimer::timeout, this, &TimeView::summaryDue);
}

void TimeView::track(const Contents& contents, bool growing) {
    if (contents.extent.length() <= Duration())
        return;
    const bool first = extent_.length() <= Duration();
    extent_ = contents.extent;
    shortest_ = interval_ = contents.plan()->request.interval;
    for (const Segment& segment : contents.segments)
        shortest_ = std::min(shortest_, segment.plan->request.interval);

    const bool wasFollowing = following_;
    const bool changed = std::exchange(growing_, growing) != growing;
    if (changed) {
        following_ = growing;
        emit followingChanged();
    }
    if (first || (changed && growing)) {
        moveTo(growing ? liveRange() : extent_);
        summaryTimer_.stop();
        emit summaryDue();
    } else if (following_ && extent_.to <= range_.to && range_.from >= extent_.from) {
        emit grew(std::exchange(horizon_, extent_.to));
        if (!summaryTimer_.isActive())
            summaryTimer_.start(500ms);
    } else if (following_) {
        moveTo(liveRange());
    } else if (wasFollowing || range_.from < extent_.from) {
        moveTo(confined(range_));
    }
}

TimeRange TimeView::liveRange() const {
    Duration length = liveLength_.value_or(Duration());
    // Left alone, the view widens from the first seconds to 600 intervals.
    for (const int intervals : {25, 50, 100, 200, 400, 600})
        if (!liveLength_ && length <= extent_.length())
            length = intervals * std::max(interval_, Duration(100ms));
    const Duration from = extent_.length() < length ? extent_.from : extent_.to + length / 6 - length;
    return {from, from + length};
}

TimeRange TimeView::confined(TimeRange range) const {
    // The empty room of a live view stays in reach, so that leaving it causes no jump.
    const Duration end = std::max(extent_.to, range_.to);
    const Duration longest = std::max(end - extent_.from, Duration(1));
    const Duration length = std::clamp(range.length(), std::min(4 * shortest_, longest), longest);
    const Duration from =
        std::clamp(range.from + (range.length() - length) / 2, extent_.from, extent_.from + longest - length);
    return {from, from + length};
}

TimeRange TimeView::studied() const {
    return selection_.value_or(TimeRange{range_.from, std::clamp(horizon_, range_.from, range_.to)});
}

TimeRange TimeView::summarized() const {
    if (!following_)
        return studied();
    return {std::max(extent_.from, horizon_ - std::max(interval_, Duration(1s))), horizon_};
}

void TimeView::zoom(double factor, std::optional<Duration> anchor) {
    remember(Gesture::Zoom);
    const Duration least = 4 * shortest_;
    if (following_ && !anchor) {
        liveLength_ =
            std::clamp(scaled(range_.length(), factor), least, std::max(2 * extent_.length(), 600 * interval_));
        moveTo(liveRange());
        return;
    }
    const Duration middle = middleOf(range_);
    const auto focus = cursor() ? cursor() : selection_;
    const Duration wanted = anchor.value_or(focus ? middleOf(*focus) : middle);
    const Duration held = wanted >= range_.from && wanted <= range_.to ? wanted : middle;
    factor = std::max(factor, std::min(1.0, toSeconds(least) / toSeconds(range_.length())));
    setFollowing(false);
    moveTo(confined({held - scaled(held - range_.from, factor), held + scaled(range_.to - held, factor)}));
}

void TimeView::pan(Duration by) {
    remember(Gesture::Pan);
    setFollowing(false);
    moveTo(confined({range_.from + by, range_.to + by}));
}

void TimeView::show(TimeRange range, bool dragging) {
    remember(dragging ? Gesture::Pan : Gesture::Jump);
    setFollowing(false);
    moveTo(confined(range));
}

void TimeView::undo() {
    if (undo_.empty())
        return;
    const Place place = undo_.back();
    undo_.pop_back();
    lastGesture_ = Gesture::Jump;
    setFollowing(place.following && growing_);
    if (following_ && liveLength_)
        liveLength_ = place.range.length();
    const bool fits = place.range.from >= extent_.from && (!following_ || place.range.to >= extent_.to);
    moveTo(fits ? place.range : following_ ? liveRange() : confined(place.range));
}

void TimeView::pause() {
    setFollowing(false);
}

void TimeView::goLive() {
    if (!growing_) {
        show({extent_.to - range_.length(), extent_.to});
        return;
    }
    remember(Gesture::Jump);
    setFollowing(true);
    moveTo(liveRange());
}

void TimeView::select(std::optional<TimeRange> range) {
    if (range)
        range = {std::clamp(range->from, extent_.from, horizon_), std::clamp(range->to, extent_.from, horizon_)};
    if (range && range->length() <= Duration())
        range.reset();
    if (range)
        setFollowing(false);
    if (std::exchange(selection_, range) == range)
        return;
    emit selectionChanged();
    emit summaryDue();
}

void TimeView::hover(std::optional<TimeRange> interval) {
    if (std::exchange(hovered_, interval) != interval)
        emit cursorChanged();
}

void TimeView::pin(std::optional<TimeRange> interval) {
    if (interval)
        setFollowing(false);
    if (std::exchange(pinned_, interval) != interval)
        emit cursorChanged();
}

void TimeView::remember(Gesture gesture) {
    // One turn of the wheel or one drag is many calls, and one step to undo.
    const bool continues =
        gesture != Gesture::Jump && gesture == lastGesture_ && !sinceGesture_.hasExpired(gesturePauseMs);
    lastGesture_ = gesture;
    sinceGesture_.start();
    if (continues)
        return;
    if (undo_.size() == undoDepth)
        undo_.erase(undo_.begin());
    undo_.push_back({range_, following_});
}

void TimeView::setFollowing(bool following) {
    if (std::exchange(following_, following) == following)
        return;
    if (following) {
        select({});
        pin({});
    }
    emit followingChanged();
    summaryTimer_.start(0);
}

void TimeView::moveTo(TimeRange range) {
    range_ = range;
    horizon_ = extent_.to;
    emit rangeChanged();
    if (!following_ || !summaryTimer_.isActive())
        summaryTimer_.start(120ms);
}

} // namespace latscope
