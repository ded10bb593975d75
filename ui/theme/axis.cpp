#include "ui/theme/axis.h"

#include <QPainter>

#include <cmath>

namespace latscope {
namespace {

constexpr double roundingSlack = 1e-9;

QString tickLabel(double value, double largest) {
    for (const auto& [size, prefix] : {std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")})
        if (value != 0 && largest >= std::max(size, 1e4))
            return QString::number(value / size, 'g', 6) + prefix;
    return QString::number(value, 'g', 6);
}

std::vector<Tick> logarithmicTicks(const Scale& scale, int most) {
    std::vector<Tick> ticks;
    const std::initializer_list<std::vector<double>> densities{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}};
    for (const auto& factors : densities) {
        ticks.clear();
        for (int power = int(std::floor(std::log10(scale.low))); power <= std::log10(scale.high); ++power)
            for (const double factor : factors)
                if (const double value = factor * std::pow(10.0, power);
                    value >= scale.low * (1 - roundingSlack) && value <= scale.high * (1 + roundingSlack))
                    ticks.push_back({value, tickLabel(value, value)});
        if (std::ssize(ticks) <= most)
            return ticks;
    }
    std::vector<Tick> thinned;
    for (std::size_t i = 0; i < ticks.size(); i += (ticks.size() + most - 1) / most)
        thinned.push_back(ticks[i]);
    return thinned;
}

Duration timeStep(Duration least) {
    if (least <= 10s)
        return Duration(std::llround(niceStep(double(std::max(least, Duration(1us)).count()))));
    for (const Duration step :
         std::initializer_list<Duration>{15s, 30s, 1min, 2min, 5min, 10min, 15min, 30min, 1h, 2h, 3h, 6h, 12h, 24h})
        if (step >= least)
            return step;
    return 24h * std::llround(niceStep(toSeconds(least) / toSeconds(24h)));
}

QString clockLabel(Duration time, Duration resolution, Duration longest) {
    const int decimals = std::clamp(int(std::ceil(-std::log10(toSeconds(resolution)) - 0.01)), 0, 6);
    const auto perSecond = std::llround(std::pow(10, decimals));
    const auto scaled = std::llround(toSeconds(time) * double(perSecond));
    const auto seconds = scaled / perSecond;
    const QString fraction =
        decimals == 0 ? QString() : QString(".%1").arg(scaled % perSecond, decimals, 10, QChar('0'));
    const auto padded = [](long long number) { return QString(":%1").arg(number % 60, 2, 10, QChar('0')); };
    if (longest < 100s)
        return QString::number(seconds) + fraction + " s";
    if (longest < 1h)
        return QString::number(seconds / 60) + padded(seconds) + fraction;
    return QString::number(seconds / 3600) + padded(seconds / 60) + padded(seconds) + fraction;
}

} // namespace

double Scale::share(double value) const {
    if (logarithmic)
        return std::log(std::max(value, low * roundingSlack) / low) / std::log(high / low);
    return (value - low) / (high - low);
}

double Scale::valueAt(double share) const {
    return logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
}

double niceStep(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least * (1 - roundingSlack))
            return factor * power;
    return 10 * power;
}

Scale niceScale(double low, double high, int steps) {
    if (!(high > low))
        high = low + (low == 0 ? 1 : std::abs(low) / 10);
    const double step = niceStep((high - low) / (steps + 1));
    const double bottom = std::floor(low / step + roundingSlack) * step;
    return {bottom, std::max(bottom + step, std::ceil(high / step - roundingSlack) * step)};
}

std::vector<Tick> ticksOf(const Scale& scale, int most) {
    if (!(scale.high > scale.low) || !std::isfinite(scale.high - scale.low))
        return {};
    most = std::max(most, 2);
    if (scale.logarithmic && scale.high > 3 * scale.low)
        return logarithmicTicks(scale, most);
    const double step = niceStep((scale.high - scale.low) / (most - 1));
    const double first = std::ceil(scale.low / step - roundingSlack);
    std::vector<Tick> ticks;
    for (int i = 0; i < most && first + i <= scale.high / step + roundingSlack; ++i)
        ticks.push_back({(first + i) * step, tickLabel((first + i) * step, scale.high)});
    return ticks;
}

std::vector<Tick> timeTicks(Duration from, Duration to, int most) {
    const Duration step = timeStep((to - from) / std::max(most, 1));
    std::vector<Tick> ticks;
    for (Duration time = (std::max(from, Duration{}) + step - 1ns) / step * step; time <= to; time += step)
        ticks.push_back({toSeconds(time), clockLabel(time, step, to)});
    return ticks;
}

QString formatElapsed(Duration time, Duration resolution) {
    return clockLabel(std::max(time, Duration{}), std::max(resolution, Duration(1us)), time);
}

void paintLeftAxis(QPainter& painter, const QRectF& plot, const Scale& scale, const std::vector<Tick>& ticks,
                   const Theme& theme) {
    const double width = 4 * theme.line();
    for (const Tick& tick : ticks) {
        const double y = scale.y(tick.value, plot);
        drawHairline(painter, {plot.left(), y}, {plot.right(), y}, theme.grid);
        drawLabel(painter, {plot.left() - spacing - width, y - spacing, width, 2 * spacing}, tick.label, theme.caption,
                  theme.secondaryText, Qt::AlignRight);
    }
}

void paintBottomAxis(QPainter& painter, const QRectF& plot, const Scale& scale, const std::vector<Tick>& ticks,
                     const Theme& theme) {
    const double width = 6 * theme.line();
    for (const Tick& tick : ticks) {
        const double x = scale.x(tick.value, plot);
        drawHairline(painter, {x, plot.top()}, {x, plot.bottom()}, theme.grid);
        drawLabel(painter, {x - width / 2, plot.bottom() + 2, width, double(theme.line())}, tick.label, theme.caption,
                  theme.secondaryText, Qt::AlignHCenter);
    }
}

} // namespace latscope
