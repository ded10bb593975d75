#pragma once

#include "core/base/names.h"

#include <QBrush>
#include <QFont>

#include <cstdint>

class QPainter;
class QWidget;

namespace latscope {

enum class ThemeChoice : std::uint8_t { System, Light, Dark };
constexpr auto namesOf(ThemeChoice) {
    return names("system", "light", "dark");
}

/// The unit of all margins and gaps, in pixels.
inline constexpr int spacing = 8;
inline constexpr int scrollBarWidth = 10;

/// Every colour and font. Paint functions take one, so that an export can be light while the window is dark.
///
/// A widget paints with Theme::current() and needs no more to follow a change. Ordinary Qt widgets are styled too;
/// see setRole() for their variants.
struct Theme {
    bool isDark = false;
    QColor background; ///< of pages and plots
    QColor surface;    ///< of bars and cards
    QColor text;
    QColor secondaryText;
    QColor hairline;
    QColor grid;
    QColor accent;
    QColor good, warning, danger; ///< all readable as text

    // Sized in pixels, so that they are the same on a screen, in a PDF and in an SVG.
    QFont body;
    QFont caption; ///< for ticks and notes
    QFont strong;
    QFont heading;
    QFont figure; ///< for headline numbers

    /// Okabe and Ito's colours, which stay apart under colour blindness. They repeat after six.
    [[nodiscard]] QColor series(std::size_t index) const;
    /// The background, tinted with a share of `color`.
    [[nodiscard]] QColor tint(const QColor& color, double share) const;
    /// The height of a line of body text, by which everything else is sized.
    [[nodiscard]] int line() const;

    static Theme light();
    static Theme dark();
    static const Theme& current();
    /// Restyles the whole application. Call it again when the desktop's theme changes.
    static void apply(ThemeChoice choice);
};

/// Black or white, whichever reads better on `fill`.
QColor textColorOn(const QColor& fill);

/// Variants of the style: "heading" and "secondary" for a QLabel, "primary" for a QPushButton, "link" for a
/// QToolButton, "card" for a QFrame.
void setRole(QWidget* widget, const char* role);

/// One line of plain text, elided to fit.
void drawLabel(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft);
double textWidth(const QString& text, const QFont& font);

/// A horizontal or vertical line that is one crisp pixel wide.
void drawHairline(QPainter& painter, const QPointF& from, const QPointF& to, const QColor& color);

} // namespace latscope
