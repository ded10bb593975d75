#include "ui/theme/wording.h"

#include "core/base/text.h"

#include <cmath>

namespace latscope {

QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

QString pathToQt(const Path& path) {
    return toQt(toText(path));
}

Path pathFromQt(const QString& path) {
    return toPath(path.toStdString());
}

QString asSentence(std::string_view message) {
    QString text = toQt(message);
    if (text.isEmpty())
        return text;
    if (!text.startsWith("latscope"))
        text[0] = text[0].toUpper();
    return text.endsWith('.') ? text : text + '.';
}

QString plainToolTip(const QString& text, const QString& title) {
    const QString heading = title.isEmpty() ? QString() : "<b>" + title.toHtmlEscaped() + "</b><br>";
    return "<qt>" + heading + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString formatNumber(double value, Unit unit) {
    value = displayValue(value, unit);
    if (unit == Unit::PerSecond)
        for (const auto& [size, prefix] : {std::pair(1e9, " G"), std::pair(1e6, " M"), std::pair(1e3, " k")})
            if (std::abs(value) >= 0.9995 * size)
                return toQt(formatFigure(value / size)) + prefix;
    return toQt(formatFigure(value));
}

QString formatValue(double value, Unit unit) {
    return withSymbol(formatNumber(value, unit), unit);
}

QString withSymbol(const QString& number, Unit unit) {
    const QString symbol = toQt(symbolOf(unit));
    const bool joined = symbol.isEmpty() || unit == Unit::Share || unit == Unit::PerSecond;
    return joined ? number + symbol : number + ' ' + symbol;
}

} // namespace latscope
