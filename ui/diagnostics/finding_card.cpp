#include "ui/diagnostics/finding_card.h"

#include "ui/diagnostics/status_mark.h"
#include "ui/theme/wording.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>
#include <QUrl>

namespace latscope {
namespace {

/// Text in a fixed-width font on a sunken ground. It wraps, so that no part of a command is out of sight.
class CodeLabel : public QLabel {
public:
    explicit CodeLabel(const QString& text) {
        setTextFormat(Qt::PlainText);
        setText(text);
        setWordWrap(true);
        setTextInteractionFlags(Qt::TextSelectableByMouse);
        setContentsMargins(spacing, 5, spacing, 5);
        setMinimumWidth(1);
        QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
        fixed.setPixelSize(Theme::current().body.pixelSize() - 1);
        setFont(fixed);
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Theme::current().hairline);
        painter.setBrush(Theme::current().background);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter.end();
        QLabel::paintEvent(event);
    }
};

/// QLabel colours a link only when it reads the markup, so it must read it again in a new theme.
class LinkLabel : public QLabel {
public:
    using QLabel::QLabel;

protected:
    void changeEvent(QEvent* event) override {
        QLabel::changeEvent(event);
        if (event->type() != QEvent::PaletteChange)
            return;
        const QString markup = text();
        clear();
        setText(markup);
    }
};

} // namespace

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // one long word must not widen the page
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setProperty("role", role);
    return label;
}

FindingCard::FindingCard(Status status, const QString& title) : titleRow_(new QHBoxLayout), body_(new QVBoxLayout) {
    setRole(this, "card");
    setAccessibleName(title);
    const Theme& theme = Theme::current();
    auto* heading = plainLabel(title);
    heading->setFont(theme.strong);
    heading->setMinimumHeight(theme.line() + spacing);
    titleRow_->setSpacing(spacing);
    titleRow_->addWidget(new StatusMark(status, theme.line()));
    titleRow_->addWidget(heading, 1);
    body_->setContentsMargins(theme.line() + spacing, 0, 0, 0);
    body_->setSpacing(spacing);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2 * spacing, spacing, 2 * spacing, 3 * spacing / 2);
    layout->setSpacing(0);
    layout->addLayout(titleRow_);
    layout->addLayout(body_);
}

void FindingCard::addText(const QString& text, const char* role) {
    body_->addWidget(plainLabel(text, role));
}

void FindingCard::addCommand(const AdviceCommand& command) {
    auto* copy = new QPushButton(tr("Copy"));
    copy->setObjectName("copyCommand");
    copy->setAccessibleName(tr("Copy: %1").arg(toQt(command.purpose)));
    copy->setFixedWidth(qRound(textWidth(tr("Copied"), Theme::current().body)) + 4 * spacing);
    connect(copy, &QPushButton::clicked, copy, [copy, text = toQt(command.text)] {
        QGuiApplication::clipboard()->setText(text);
        copy->setText(tr("Copied"));
        QTimer::singleShot(1500, copy, [copy] { copy->setText(tr("Copy")); });
    });
    auto* purpose = plainLabel(toQt(command.purpose), "secondary");
    purpose->setFont(Theme::current().caption);

    // Word joiners keep an option on one line. They must not reach a shell, so only the button copies.
    auto* shown = new CodeLabel(toQt(command.text).replace('-', QStringLiteral("-\u2060")));
    shown->setTextInteractionFlags(Qt::NoTextInteraction);

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(2);
    grid->addWidget(purpose, 0, 0);
    grid->addWidget(shown, 1, 0);
    grid->addWidget(copy, 1, 1, Qt::AlignTop);
    grid->setColumnStretch(0, 1);
    body_->addLayout(grid);
}

void FindingCard::addAdvice(const Advice* advice) {
    if (advice == nullptr)
        return;
    addText(toQt(advice->text));
    for (const AdviceCommand& command : advice->commands)
        addCommand(command);
    if (advice->checked.empty())
        return;
    const QUrl source(toQt(advice->source));
    auto* dated = new LinkLabel(tr("Checked %1 against <a href=\"%2\">%3</a>")
                                    .arg(toQt(advice->checked), source.toString().toHtmlEscaped(), source.host()));
    dated->setTextFormat(Qt::RichText);
    dated->setTextInteractionFlags(Qt::TextBrowserInteraction);
    dated->setOpenExternalLinks(true);
    dated->setToolTip(plainToolTip(source.toString()));
    dated->setFont(Theme::current().caption);
    setRole(dated, "secondary");
    body_->addWidget(dated);
}

void FindingCard::addEvidence(const std::vector<std::string>& lines) {
    if (lines.empty())
        return;
    QStringList texts;
    for (const auto& line : lines)
        texts << toQt(line);
    auto* evidence = new CodeLabel(texts.join('\n'));
    evidence->setObjectName("evidence");
    evidence->hide();
    body_->addWidget(evidence);

    evidenceButton_ = new QToolButton;
    evidenceButton_->setText(tr("Show evidence"));
    evidenceButton_->setFont(Theme::current().caption);
    evidenceButton_->setCheckable(true);
    evidenceButton_->setFocusPolicy(Qt::TabFocus);
    connect(evidenceButton_, &QToolButton::toggled, evidence, [this, evidence](bool open) {
        evidence->setVisible(open);
        evidenceButton_->setText(open ? tr("Hide evidence") : tr("Show evidence"));
    });
    titleRow_->addWidget(evidenceButton_);
}

void FindingCard::showEvidence() {
    if (evidenceButton_ != nullptr)
        evidenceButton_->setChecked(true);
}

void FindingCard::addVerification(const Verification& verification) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(3 * spacing);
    grid->setVerticalSpacing(3);
    const auto rows = verification.rows();
    const int columns = int(rows.front().size());
    for (int row = 0; row < int(rows.size()); ++row) {
        for (int column = 0; column < columns; ++column) {
            const std::string& text = rows[row][column];
            auto* cell = plainLabel(toQt(text), row == 0 ? "secondary" : "");
            cell->setWordWrap(false);
            const bool figure = column == 1 || column == 3 || column == 4;
            cell->setAlignment(Qt::AlignVCenter | (figure ? Qt::AlignRight : Qt::AlignLeft));
            auto* line = new QHBoxLayout;
            line->setSpacing(spacing - 2);
            if (const auto agreement = fromName<Agreement>(text))
                line->addWidget(new StatusMark(statusOf(*agreement), Theme::current().line() - 2));
            line->addWidget(cell);
            grid->addLayout(line, row, column);
        }
    }
    grid->setColumnStretch(columns, 1);
    body_->addSpacing(2);
    body_->addLayout(grid);
}

} // namespace latscope
