#pragma once

#include <QStringList>

namespace latscope {

struct Picture;

/// Builds a page that needs no other file. All text passes through here, and so is escaped.
class HtmlPage {
public:
    explicit HtmlPage(const QString& title);

    void heading(int level, const QString& text);
    /// `style` is a class of the page's style sheet: "note", "badge" or none.
    void paragraph(const QString& text, const char* style = "");
    void list(const QStringList& items);
    void code(const QString& text);
    void picture(const Picture& picture);

    struct Row {
        QStringList cells;
        QString toolTip;
    };
    /// Columns from `firstNumeric` on are aligned as numbers. No header is written if it is empty.
    void table(const QStringList& header, const std::vector<Row>& rows, qsizetype firstNumeric = 1000);

    [[nodiscard]] QByteArray finish() const;

private:
    void element(const QString& tag, const QString& text, const QString& attributes = {});

    QString html_;
};

} // namespace latscope
