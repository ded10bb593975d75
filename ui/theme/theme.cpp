#include "ui/theme/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QHash>
#include <QPainter>
#include <QStyle>
#include <QWidget>

#include <cmath>

namespace latscope {
namespace {

QFont resized(QFont font, double factor, QFont::Weight weight = QFont::Normal) {
    font.setPixelSize(qRound(font.pixelSize() * factor));
    font.setWeight(weight);
    return font;
}

Theme withFonts(Theme theme) {
    QFont font = QFontDatabase::systemFont(QFontDatabase::GeneralFont);
    // With no desktop to choose a font, Qt names a generic one, in a small size.
    const bool generic = font.family().startsWith("Sans", Qt::CaseInsensitive) || font.family() == "Helvetica";
    font.setPixelSize(generic ? 13 : std::max(12, QFontInfo(font).pixelSize()));
    if (generic)
        font.setFamilies({"Inter", "Noto Sans", "sans-serif"});
    font.setHintingPreference(QFont::PreferVerticalHinting); // so that widths do not depend on the device
    // A font's contextual forms would turn a user's "->" into an arrow, and cannot be searched for in a PDF.
    font.setStyleStrategy(QFont::PreferNoShaping);
    theme.body = font;
    theme.caption = resized(font, 0.86);
    theme.strong = resized(font, 1, QFont::DemiBold);
    theme.heading = resized(font, 1.3, QFont::DemiBold);
    theme.figure = resized(font, 1.85, QFont::Medium);
    return theme;
}

Theme& appliedTheme() {
    static Theme theme = Theme::light();
    return theme;
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.surface, theme.background);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.tint(theme.text, 0.4));
    }
    palette.setColor(QPalette::Base, theme.background);
    palette.setColor(QPalette::AlternateBase, theme.surface);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::PlaceholderText, theme.secondaryText);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, textColorOn(theme.accent));
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::LinkVisited, theme.accent);
    return palette;
}

QString styleSheetOf(const Theme& theme) {
    QString sheet = R"(
        QMenuBar, QToolBar, QStatusBar { background: @surface; border: none; }
        QMenuBar::item { padding: 4px 8px; background: transparent; }
        QMenuBar::item:selected { background: @hover; border-radius: 4px; }
        QToolBar { border-bottom: 1px solid @hairline; padding: 4px 8px; spacing: 4px; }
        QToolBar::separator { background: @hairline; width: 1px; margin: 5px 6px; }
        QStatusBar { border-top: 1px solid @hairline; }
        QStatusBar::item { border: none; }
        QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 4px 7px; }
        QToolButton:hover, QToolButton:open { background: @hover; }
        QToolButton:checked { background: @chosen; }
        QToolButton[role=link] { color: @accent; padding: 3px 4px; }
        QToolButton[role=menu] { padding-right: 16px; }
        QToolButton::menu-indicator { subcontrol-position: right center; right: 4px; width: 8px; height: 8px; }
        QPushButton { background: @background; border: 1px solid @outline; border-radius: 5px; padding: 4px 12px; }
        QPushButton:hover { background: @hover; }
        QPushButton:disabled { border-color: @hairline; }
        QPushButton[role=primary]:enabled { background: @accent; border-color: @accent; color: @onAccent; }
        QPushButton:focus, QToolButton:focus { border-color: @accent; }
        QPushButton[role=primary]:focus { border-color: @text; }
        QLabel[role=secondary] { color: @secondary; }
        QLabel[role=heading] { font-size: @headingpx; font-weight: 600; }
        QFrame[role=card] { background: @surface; border: 1px solid @hairline; border-radius: 8px; }
        QToolTip { background: @surface; color: @text; border: 1px solid @outline; padding: 6px; }
        QTableView, QTreeView { border: none; selection-background-color: @chosen; selection-color: @text; }
        QHeaderView::section { background: @background; color: @secondary; border: none;
                               border-bottom: 1px solid @hairline; padding: 4px; }
        QProgressBar { background: @hover; border: none; border-radius: 3px; text-align: center; }
        QProgressBar::chunk { background: @accent; border-radius: 3px; }
        QSplitter::handle { background: @hairline; }
        QScrollBar { background: @background; border: none; }
        QScrollBar:vertical { width: @scrollBarpx; }
        QScrollBar:horizontal { height: @scrollBarpx; }
        QScrollBar::handle:disabled { background: none; }
        QScrollBar::handle { background: @outline; border-radius: 3px; margin: 2px; }
        QScrollBar::handle:vertical { min-height: 24px; }
        QScrollBar::handle:horizontal { min-width: 24px; }
        QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
        QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    )";
    const std::initializer_list<std::pair<const char*, QColor>> colors{{"@background", theme.background},
                                                                       {"@surface", theme.surface},
                                                                       {"@hairline", theme.hairline},
                                                                       {"@outline", theme.tint(theme.text, 0.26)},
                                                                       {"@hover", theme.tint(theme.text, 0.1)},
                                                                       {"@chosen", theme.tint(theme.accent, 0.2)},
                                                                       {"@onAccent", textColorOn(theme.accent)},
                                                                       {"@accent", theme.accent},
                                                                       {"@secondary", theme.secondaryText},
                                                                       {"@text", theme.text}};
    for (const auto& [name, color] : colors)
        sheet.replace(name, color.name());
    sheet.replace("@scrollBar", QString::number(scrollBarWidth));
    return sheet.replace("@heading", QString::number(theme.heading.pixelSize()));
}

} // namespace

Theme Theme::light() {
    return withFonts({.isDark = false,
                      .background = 0xffffff,
                      .surface = 0xf6f7f9,
                      .text = 0x1b2028,
                      .secondaryText = 0x5c6673,
                      .hairline = 0xdfe3e8,
                      .grid = 0xeef0f3,
                      .accent = 0x0072b2,
                      .good = 0x007a59,
                      .warning = 0x9a5b00,
                      .danger = 0xb93a12});
}

Theme Theme::dark() {
    return withFonts({.isDark = true,
                      .background = 0x14171c,
                      .surface = 0x1c2027,
                      .text = 0xe6e9ee,
                      .secondaryText = 0x9aa4b2,
                      .hairline = 0x2e343e,
                      .grid = 0x22272f,
                      .accent = 0x56b4e9,
                      .good = 0x3cc79d,
                      .warning = 0xe69f00,
                      .danger = 0xff8a65});
}

const Theme& Theme::current() {
    return appliedTheme();
}

void Theme::apply(ThemeChoice choice) {
    QApplication::setStyle("Fusion");
    if (choice == ThemeChoice::System) {
        QApplication::setPalette(QPalette()); // an empty palette lets the desktop's show
        const QPalette desktop = QApplication::palette();
        const bool desktopIsDark = desktop.window().color().lightness() < desktop.windowText().color().lightness();
        choice = desktopIsDark ? ThemeChoice::Dark : ThemeChoice::Light;
    }
    const Theme& theme = appliedTheme() = choice == ThemeChoice::Dark ? dark() : light();
    QApplication::setFont(theme.body);
    QApplication::setPalette(paletteOf(theme));
    qApp->setStyleSheet(styleSheetOf(theme));
}

QColor Theme::series(std::size_t index) const {
    static constexpr std::array<QRgb, 6> onLight{0x0072b2, 0xd55e00, 0x009e73, 0xc2689b, 0xa87400, 0x5c6673};
    static constexpr std::array<QRgb, 6> onDark{0x56b4e9, 0xe69f00, 0x1fb98d, 0xcc79a7, 0xf0e442, 0x9aa4b2};
    return (isDark ? onDark : onLight).at(index % onLight.size());
}

QColor Theme::tint(const QColor& color, double share) const {
    const auto mix = [share](int from, int to) { return qRound(std::lerp(from, to, share)); };
    return {mix(background.red(), color.red()), mix(background.green(), color.green()),
            mix(background.blue(), color.blue())};
}

int Theme::line() const {
    return qRound(body.pixelSize() * 1.38);
}

QColor textColorOn(const QColor& fill) {
    const auto linear = [](double channel) { return std::pow(channel, 2.2); };
    const double luminance =
        0.2126 * linear(fill.redF()) + 0.7152 * linear(fill.greenF()) + 0.0722 * linear(fill.blueF());
    return luminance > 0.18 ? Qt::black : Qt::white; // where both have the same contrast
}

void setRole(QWidget* widget, const char* role) {
    widget->setProperty("role", role);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

void drawLabel(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& color,
               Qt::Alignment alignment) {
    const QFontMetricsF metrics(font);
    QString shown = text;
    double width = textWidth(shown, font);
    if (width > box.width() + 0.5) {
        shown = metrics.elidedText(text, Qt::ElideRight, box.width());
        width = metrics.horizontalAdvance(shown);
    }
    const double slack = box.width() - width;
    const double x = box.left() + (alignment & Qt::AlignRight ? slack : alignment & Qt::AlignHCenter ? slack / 2 : 0);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(QPointF(x, std::round(box.center().y() + metrics.capHeight() / 2)), shown);
}

double textWidth(const QString& text, const QFont& font) {
    // Shaping text costs as much as drawing it, and most labels are the same from frame to frame.
    constexpr qsizetype mostWidths = 4096;
    thread_local QHash<std::pair<QString, std::size_t>, double> widths;
    if (widths.size() > mostWidths)
        widths.clear();
    double& width = widths[{text, qHash(font)}];
    if (width == 0)
        width = QFontMetricsF(font).horizontalAdvance(text);
    return width;
}

void drawHairline(QPainter& painter, const QPointF& from, const QPointF& to, const QColor& color) {
    const double ratio = painter.device()->devicePixelRatioF();
    const auto snap = [ratio](double value) { return std::floor(value * ratio) / ratio; };
    const double thickness = std::max(1.0, std::floor(ratio)) / ratio;
    const QRectF span = QRectF(from, to).normalized();
    painter.fillRect(QRectF(snap(span.left()), snap(span.top()), std::max(thickness, snap(span.width())),
                            std::max(thickness, snap(span.height()))),
                     color);
}

} // namespace latscope
