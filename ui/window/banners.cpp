#include "ui/window/banners.h"

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

namespace latscope {

class Banners::Strip : public QWidget {
public:
    explicit Strip(Tone chosen) : tone(chosen) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        row->setContentsMargins(2 * spacing, spacing / 2, spacing, spacing / 2 + 1);
        row->addWidget(label, 1);
    }

    const Tone tone;
    QLabel* const label = new QLabel;
    QHBoxLayout* const row = new QHBoxLayout(this);

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = Theme::current();
        const QColor color = tone == Tone::Note ? theme.accent : tone == Tone::Warning ? theme.warning : theme.danger;
        QPainter painter(this);
        painter.fillRect(rect(), theme.tint(color, 0.1));
        painter.fillRect(0, 0, 3, height(), color);
        painter.fillRect(0, height() - 1, width(), 1, theme.tint(color, 0.25));
    }
};

Banners::Banners(QWidget* parent) : QWidget(parent), stack_(new QVBoxLayout(this)) {
    stack_->setContentsMargins({});
    stack_->setSpacing(0);
}

Banners::Strip* Banners::find(const QString& name) const {
    return static_cast<Strip*>(findChild<QWidget*>(name, Qt::FindDirectChildrenOnly));
}

void Banners::post(const QString& name, Tone tone, const QString& text, const std::vector<Offer>& offers) {
    // A count that rises must not pull the buttons from under the pointer.
    if (Strip* old = find(name); old && old->tone == tone && old->row->count() == std::ssize(offers) + 2) {
        old->label->setText(text);
        return;
    }
    retract(name);
    auto* strip = new Strip(tone);
    strip->setObjectName(name);
    strip->label->setText(text);
    for (const Offer& offer : offers) {
        auto* button = new QPushButton(offer.label);
        strip->row->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, name, accept = offer.accept] {
            retract(name);
            accept();
        });
    }
    auto* close = new QToolButton;
    close->setIcon(themedIcon("close"));
    close->setAccessibleName(tr("Dismiss"));
    close->setToolTip(tr("Dismiss"));
    strip->row->addWidget(close);
    connect(close, &QToolButton::clicked, this, [this, name] { retract(name); });
    stack_->addWidget(strip);
}

void Banners::retract(const QString& name) {
    if (Strip* strip = find(name)) {
        strip->setObjectName({});
        strip->hide();
        strip->deleteLater();
    }
}

QString Banners::textOf(const QString& name) const {
    const Strip* strip = find(name);
    return strip ? strip->label->text() : QString();
}

} // namespace latscope
