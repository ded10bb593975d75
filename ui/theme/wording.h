#pragma once

#include "core/base/files.h"
#include "core/plan/metric.h"

#include <QString>

namespace latscope {

QString toQt(std::string_view text);
QString pathToQt(const Path& path);
Path pathFromQt(const QString& path);

/// One of core's lower-case messages, with a capital and a full stop.
QString asSentence(std::string_view message);

/// Plain text as a tool tip that wraps. Qt would otherwise take anything that looks like HTML for markup.
QString plainToolTip(const QString& text, const QString& title = {});

/// Three significant figures in the unit that people see: "21.3", "94.1" for a share, "1.20 M" for a rate.
QString formatNumber(double value, Unit unit);
/// The same with its symbol: "21.3 ns", "94.1%", "1.20 M/s".
QString formatValue(double value, Unit unit);
/// `number` and the unit's symbol, spaced as is usual for it.
QString withSymbol(const QString& number, Unit unit);

} // namespace latscope
