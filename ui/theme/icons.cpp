#include "ui/theme/icons.h"

#include "core/base/embedded_file.h"
#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace latscope {

std::span<const EmbeddedFile> iconFiles();

namespace {

class ThemedIconEngine : public QIconEngine {
public:
    explicit ThemedIconEngine(const EmbeddedFile& file) : file_(file) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const Theme& theme = Theme::current();
        const QString color = theme.tint(theme.text, mode == QIcon::Disabled ? 0.35 : 0.85).name();
        const QString key = QString("latscope %1 %2 %3").arg(quintptr(&file_)).arg(size.width()).arg(color);
        QPixmap result;
        if (QPixmapCache::find(key, &result))
            return result;
        result = QPixmap(size);
        result.fill(Qt::transparent);
        QByteArray svg(file_.content.data(), qsizetype(file_.content.size()));
        QPainter painter(&result);
        QSvgRenderer(svg.replace("currentColor", color.toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, result);
        return result;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIconEngine(file_); }

private:
    const EmbeddedFile& file_;
};

} // namespace

QIcon themedIcon(std::string_view name) {
    for (const EmbeddedFile& file : iconFiles())
        if (file.name == std::string(name) + ".svg")
            return QIcon(new ThemedIconEngine(file));
    return {};
}

} // namespace latscope
