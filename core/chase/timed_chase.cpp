#include "core/chase/timed_chase.h"

#include <algorithm>
#include <random>

namespace latscope {
namespace {

constexpr std::size_t linksInWindow = ringWindow / ringStride;
/// A ring of up to this many windows is chased whole.
constexpr std::size_t timedWindows = 8;
constexpr std::size_t fewestTimedLoads = timedWindows * linksInWindow;

const Link* linkAt(std::span<const std::byte> memory, std::size_t offset) {
    return reinterpret_cast<const Link*>(&memory[offset]);
}

TimedLoads timeChase(const Link* start, std::size_t loads) {
    const auto before = SteadyClock::now();
    chase(start, loads);
    return {SteadyClock::now() - before, loads};
}

} // namespace

GrowingRing::GrowingRing(std::span<std::byte> memory) : memory_(memory) {
    for (std::uint32_t offset = 0; offset < ringWindow; offset += ringStride)
        sweepOrder_.push_back(offset);
    std::shuffle(sweepOrder_.begin(), sweepOrder_.end(), std::mt19937(1));
}

const Link* GrowingRing::start() const {
    return linkAt(memory_, 0);
}

void GrowingRing::growTo(std::size_t bytes) {
    tails_.resize(bytes_ / ringWindow); // a window that was only partly used is linked anew
    bytes_ = bytes;
    for (std::size_t offset = tails_.size() * ringWindow; offset < bytes; offset += ringWindow) {
        const auto window = memory_.subspan(offset, std::min(ringWindow, bytes - offset));
        const Link* head = buildRing(window, offset);
        if (!tails_.empty())
            tails_.back()->next = head;
        tails_.push_back(const_cast<Link*>(chase(head, window.size() / ringStride - 1)));
    }
    tails_.back()->next = start();
}

std::vector<TimedLoads> GrowingRing::lap() {
    const std::size_t links = bytes_ / ringStride;
    if (tails_.size() <= timedWindows)
        return {timeChase(start(), (fewestTimedLoads + links - 1) / links * links)};

    const std::size_t period = tails_.size() / timedWindows;
    const std::size_t phase = laps_++ % period;
    std::vector<TimedLoads> timed;
    timed.reserve(2 * timedWindows + 1);
    for (std::size_t window = 0; window < tails_.size(); ++window) {
        const auto part = memory_.first(bytes_).subspan(window * ringWindow);
        if (window % period == phase || part.size() < ringWindow)
            timed.push_back(timeChase(linkAt(part, 0), std::min(linksInWindow, part.size() / ringStride)));
        else
            for (const auto offset : sweepOrder_)
                [[maybe_unused]] const std::byte loaded = static_cast<const volatile std::byte&>(part[offset]);
    }
    return timed;
}

ColdRing::ColdRing(std::span<std::byte> memory) : memory_(memory) {
    buildRing(memory, 1);
    flushLines(memory);
}

TimedLoads ColdRing::step() {
    const auto window = memory_.subspan(offset_, ringWindow);
    offset_ = (offset_ + ringWindow) % memory_.size();
    const auto timed = timeChase(linkAt(window, 0), linksInWindow);
    flushLines(window);
    return timed;
}

} // namespace latscope
