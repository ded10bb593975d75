#include "ui/program/verdict_bar.h"

#include "core/base/text.h"
#include "ui/program/labels.h"
#include "ui/program/verdict_view.h"
#include "ui/theme/wording.h"
#include "ui/tracks/headline.h"

#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>
#include <QVBoxLayout>

namespace latscope {
namespace {

constexpr int liveVerdictPeriodMs = 1900;
constexpr std::size_t verdictCacheBytes = 16 << 20;

} // namespace

VerdictBar::VerdictBar(Timeline& timeline, QWidget* parent)
    : QWidget(parent), timeline_(timeline), toggle_(new QToolButton), reason_(wrappingLabel()),
      figureNames_(wrappingLabel({}, "secondary")), figureValues_(wrappingLabel()), nextStep_(wrappingLabel()),
      command_(new QLineEdit), copy_(new QToolButton) {
    setAccessibleName(tr("Verdict"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    toggle_->setText(tr("Why"));
    copy_->setText(tr("Copy"));
    for (QToolButton* button : {toggle_, copy_}) {
        button->setFocusPolicy(Qt::TabFocus);
        setRole(button, "link");
    }
    QWidget* body = makeBody();
    body->setObjectName("verdict-body");
    body->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2 * spacing, 2, spacing, 1);
    layout->setSpacing(0);
    layout->addWidget(toggle_, 0, Qt::AlignRight);
    layout->addWidget(body);

    connect(toggle_, &QToolButton::clicked, this, [this] {
        toggledByUser_ = true;
        setOpen(body_->isHidden());
    });
    connect(copy_, &QToolButton::clicked, this, [this] { QGuiApplication::clipboard()->setText(command_->text()); });
    connect(&timeline.view(), &TimeView::summaryDue, this, &VerdictBar::refresh);
}

QWidget* VerdictBar::makeBody() {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(Theme::current().caption.pixelSize());
    command_->setFont(fixed);
    command_->setReadOnly(true);
    command_->setFocusPolicy(Qt::ClickFocus);
    command_->setAccessibleName(tr("Command for the next step"));
    for (QLabel* label : {figureNames_, figureValues_})
        label->setWordWrap(false);
    figureNames_->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    figureValues_->setAlignment(Qt::AlignRight | Qt::AlignTop);

    auto* commandRow = new QHBoxLayout;
    commandRow->addWidget(command_, 1);
    commandRow->addWidget(copy_);
    auto* words = new QVBoxLayout;
    words->setSpacing(spacing / 2);
    for (QLabel* label : {reason_, nextStep_}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        words->addWidget(label);
    }
    words->addLayout(commandRow);
    words->addStretch();
    body_ = new QWidget;
    auto* row = new QHBoxLayout(body_);
    row->setContentsMargins(0, 0, spacing, spacing);
    row->setSpacing(2 * spacing);
    row->addLayout(words, 1);
    row->addWidget(figureNames_);
    row->addWidget(figureValues_);
    return body_;
}

void VerdictBar::setOpen(bool open) {
    body_->setVisible(open);
    toggle_->setText(open ? tr("Less") : tr("Why"));
    update();
}

void VerdictBar::refresh() {
    const TimeView& view = timeline_.view();
    const TimeRange range = view.studied().within(view.extent());
    const bool early = view.isFollowing() && sinceAsked_.isValid() && view.extent().length() > 3s &&
                       !sinceAsked_.hasExpired(liveVerdictPeriodMs);
    if (!isVisible() || range.length() <= Duration() || range == asked_ || early || (view.isFollowing() && isBusy()))
        return;
    if (!own_) {
        auto copy = timeline_.context().history.recording().clone();
        if (!copy)
            return showVerdict(copy.error());
        own_ = std::make_shared<History>(*std::move(copy), verdictCacheBytes);
    }
    asked_ = range;
    sinceAsked_.start();
    job_.start(
        [history = own_, range](const Progress& progress) -> Result<Verdict> {
            LATSCOPE_TRY(history->recording().refresh());
            return judgeRange(*history, range, progress);
        },
        [this, range](const Result<Verdict>& verdict) {
            range_ = range;
            showVerdict(verdict);
        });
}

void VerdictBar::showVerdict(const Result<Verdict>& verdict) {
    verdict_ = verdict ? std::optional(*verdict) : std::nullopt;
    const Verdict shown = verdict_.value_or(Verdict());
    reason_->setText(verdict ? toQt(printable(shown.reason)) : asSentence(verdict.error().message));
    nextStep_->setText(toQt(shown.nextStep));
    QStringList titles;
    QStringList values;
    for (const Verdict::Figure& figure : shown.figures) {
        titles << toQt(figure.title);
        values << formatValue(figure.value, figure.unit);
    }
    figureNames_->setText(titles.join('\n'));
    figureValues_->setText(values.join('\n'));
    if (const QString command = toQt(printable(shown.command)); command != command_->text()) {
        command_->setText(command);
        command_->setCursorPosition(0);
    }
    command_->setVisible(!shown.command.empty());
    copy_->setVisible(!shown.command.empty());
    setAccessibleDescription(headingOf(shown) + ". " + reason_->text());
    // Whoever measures one program has asked this very question.
    if (!toggledByUser_ && shown.subject == Scope::Process && shown.kind != Verdict::Kind::CannotTell)
        setOpen(true);
    update();
}

void VerdictBar::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void VerdictBar::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    drawHairline(painter, {0, 0}, {double(width()), 0}, theme.hairline);
    QRectF row(2 * spacing, toggle_->y(), toggle_->x() - 3 * spacing, toggle_->height());
    if (verdict_) {
        const QString heading = headingOf(*verdict_);
        drawLabel(painter, row, heading, theme.strong, colorOf(*verdict_, theme));
        row.setLeft(row.left() + textWidth(heading, theme.strong) + 1.5 * spacing);
        const QString when = describeRange(range_);
        drawLabel(painter, row, when, theme.caption, theme.secondaryText, Qt::AlignRight);
        row.setRight(row.right() - textWidth(when, theme.caption) - 2 * spacing);
    }
    if (body_->isHidden() && row.width() > 0)
        drawLabel(painter, row, reason_->text(), theme.caption, theme.secondaryText);
}

} // namespace latscope
