#include "ui/diagnostics/report_view.h"

#include "ui/diagnostics/capability_list.h"
#include "ui/diagnostics/finding_card.h"
#include "ui/diagnostics/status_mark.h"
#include "ui/diagnostics/topology_view.h"
#include "ui/theme/wording.h"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>

namespace latscope {
namespace {

QScrollArea* verticalScroller() {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->viewport()->setBackgroundRole(QPalette::Base);
    return area;
}

QString countsOf(const Machine& machine) {
    const auto counted = [](std::size_t count, const QString& one, const QString& many) {
        return count == 1 ? one : many.arg(count);
    };
    return QStringList{counted(machine.coreCount(), ReportView::tr("1 core"), ReportView::tr("%1 cores")),
                       counted(machine.cpus.size(), ReportView::tr("1 CPU online"), ReportView::tr("%1 CPUs online")),
                       counted(machine.nodes.size(), ReportView::tr("1 NUMA node"), ReportView::tr("%1 NUMA nodes"))}
        .join(", ");
}

} // namespace

ReportView::ReportView()
    : list_(new CapabilityList), topologyTitle_(plainLabel({}, "secondary")), topology_(new TopologyView),
      cards_(verticalScroller()) {
    auto* overview = new QWidget;
    auto* left = new QVBoxLayout(overview);
    left->setContentsMargins(2 * spacing, 2 * spacing, 0, 2 * spacing);
    left->setSpacing(spacing);
    left->addWidget(list_);
    left->addSpacing(spacing);
    topologyTitle_->setIndent(spacing);
    left->addWidget(topologyTitle_);
    left->addWidget(topology_, 1);

    auto* leftScroller = verticalScroller();
    leftScroller->setWidget(overview);
    leftScroller->setMinimumWidth(19 * Theme::current().line());
    leftScroller->setMaximumWidth(30 * Theme::current().line());

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(leftScroller, 1);
    layout->addWidget(cards_, 2);
    connect(list_, &CapabilityList::chosen, this, &ReportView::reveal);
}

void ReportView::showReport(const Report& report) {
    cardOf_.clear();
    list_->showFindings(report.findings);
    topology_->showMachine(report.machine);
    topologyTitle_->setText(report.machine.cpus.empty() ? QString() : countsOf(report.machine));

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(3 * spacing, 2 * spacing, 3 * spacing, 2 * spacing);
    column->setSpacing(3 * spacing / 2);
    if (report.verification) {
        auto* card = new FindingCard(statusOf(report.verification->overall()), toQt(report.verification->verdict()));
        card->addVerification(*report.verification);
        column->addWidget(card);
    }
    addProblemCards(*column, report);
    addWorkingCard(*column, report);
    if (!report.notes.empty()) {
        auto* card = new FindingCard(Status::Absent, tr("Notes"));
        for (const Note& note : report.notes) {
            card->addText(toQt(note.text));
            card->addAdvice(note.advice);
        }
        column->addWidget(card);
    }
    column->addStretch(1);
    cards_->setWidget(content);
}

void ReportView::addProblemCards(QVBoxLayout& column, const Report& report) {
    for (const Problem& problem : report.problems()) {
        auto* card = new FindingCard(problem.finding.status(), toQt(capitalized(problem.finding.reason())));
        card->addText(toQt(problem.affected()), "secondary");
        card->addEvidence(problem.finding.evidence);
        card->addAdvice(problem.finding.advice);
        for (const Capability capability : problem.capabilities)
            cardOf_[capability] = card;
        column.addWidget(card);
    }
}

void ReportView::addWorkingCard(QVBoxLayout& column, const Report& report) {
    Problem working;
    for (const Finding& finding : report.findings) {
        if (finding.status() != Status::Available)
            continue;
        working.capabilities.push_back(finding.capability);
        std::ranges::copy(finding.evidence, std::back_inserter(working.finding.evidence));
    }
    if (working.capabilities.empty())
        return;
    auto* card = new FindingCard(Status::Available, tr("What works"));
    card->addText(toQt(working.affected()), "secondary");
    card->addEvidence(working.finding.evidence);
    if (working.capabilities == std::vector{Capability::Probe})
        card->addText(toQt(infoOf(Metric::ProbeLatency).explanation));
    for (const Capability capability : working.capabilities)
        cardOf_[capability] = card;
    // Where nothing stands in the way, it is the main news.
    const bool hindered = std::ranges::any_of(report.findings, [](const Finding& finding) {
        return finding.status() == Status::Untested || finding.status() == Status::Blocked;
    });
    column.insertWidget(hindered ? -1 : int(report.verification.has_value()), card);
}

void ReportView::reveal(Capability capability) {
    const auto found = cardOf_.find(capability);
    if (found == cardOf_.end())
        return;
    FindingCard* card = found->second;
    card->showEvidence();
    // Once the layout has made room for the evidence.
    QTimer::singleShot(0, card, [this, card] { cards_->verticalScrollBar()->setValue(card->y() - 2 * spacing); });
}

} // namespace latscope
