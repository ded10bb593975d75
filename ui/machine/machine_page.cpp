#include "ui/machine/machine_page.h"

#include "core/bench/kept_results.h"
#include "core/bench/text_formats.h"
#include "ui/machine/card_view.h"
#include "ui/machine/machine_pictures.h"
#include "ui/theme/wording.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>

#include <cmath>

namespace latscope {
namespace {

QLabel* plainPageLabel(QWidget* parent, const char* name, const char* role) {
    auto* label = new QLabel(parent);
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setRole(label, role);
    return label;
}

QPushButton* pageButton(QWidget* parent, const char* name) {
    auto* button = new QPushButton(parent);
    button->setObjectName(name);
    return button;
}

} // namespace

MachinePage::MachinePage(QWidget* parent, BenchRunner::Measure measure) : QWidget(parent), runner_(std::move(measure)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2 * spacing, spacing * 3 / 2, 2 * spacing, 2 * spacing);
    layout->setSpacing(spacing * 3 / 2);
    layout->addLayout(makeHeader());
    failures_ = plainPageLabel(this, "failures", "card");
    failures_->setMargin(spacing);
    failures_->setWordWrap(true);
    failures_->hide();
    layout->addWidget(failures_);
    layout->addLayout(makeCards(), 1);
    connectRunner();
    showThisMachine();
}

QLayout* MachinePage::makeHeader() {
    title_ = plainPageLabel(this, "title", "heading");
    status_ = plainPageLabel(this, "status", "secondary");
    progress_ = new QProgressBar(this);
    progress_->setRange(0, 100 * int(allOf<Benchmark>().size()));
    progress_->setTextVisible(false);
    progress_->setFixedSize(20 * spacing, 6);
    progress_->setAccessibleName("Progress of the benchmarks");
    switch_ = pageButton(this, "switch");
    export_ = pageButton(this, "export");
    export_->setText("Export…");
    export_->setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }");
    export_->setMenu(makeExportMenu());
    run_ = pageButton(this, "run");
    connect(run_, &QPushButton::clicked, this, [this] { isRunning() ? cancel() : run(); });
    connect(switch_, &QPushButton::clicked, this, [this] {
        showsRecorded_ = !showsRecorded_;
        refresh();
    });

    auto* texts = new QVBoxLayout;
    texts->setSpacing(2);
    texts->addWidget(title_);
    texts->addWidget(status_);
    auto* header = new QHBoxLayout;
    header->setSpacing(spacing);
    header->addLayout(texts, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{progress_, switch_, export_, run_})
        header->addWidget(widget);
    return header;
}

QLayout* MachinePage::makeCards() {
    auto* grid = new QGridLayout;
    for (const auto benchmark : allOf<Benchmark>()) {
        auto* card = cards_.emplace_back(new bench::CardView(benchmark, this));
        grid->addWidget(card, raw(benchmark) / 2, raw(benchmark) % 2);
        card->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(card, &bench::CardView::activated, this, [this, benchmark] { toggleEnlarged(benchmark); });
        connect(card, &QWidget::customContextMenuRequested, this,
                [this, card, benchmark](const QPoint& where) { showCardMenu(benchmark, card->mapToGlobal(where)); });
    }
    return grid;
}

QMenu* MachinePage::makeExportMenu() {
    auto* menu = new QMenu(this);
    menu->addAction("Picture…", this, [this] { exportPicture(this, picture()); });
    menu->addAction("Copy picture", this, [this] { copyPicture(picture()); });
    menu->addSeparator();
    for (const QString format : {"CSV", "JSON"})
        menu->addAction(format + "…", this, [this, format] {
            const QString path = askSavePath(this, "Export the results", "machine." + format.toLower(),
                                             {QString("%1 (*.%2)").arg(format, format.toLower())});
            if (path.isEmpty())
                return;
            if (const auto saved = saveData(path); !saved)
                showFailure(this, "The results were not exported.", saved.error());
        });
    return menu;
}

void MachinePage::connectRunner() {
    connect(&runner_, &BenchRunner::progressed, this, [this](Benchmark benchmark, int percent) {
        progress_->setValue(100 * raw(benchmark) + percent);
        status_->setText(statusText());
        if (!showsRecorded_)
            cards_[raw(benchmark)]->setAbsence("Measuring…");
    });
    connect(&runner_, &BenchRunner::measured, this, [this](const BenchResults& one) {
        auto all = std::make_shared<BenchResults>(sameHardware(local_->machine, one.machine) ? *local_ : one);
        all->update(one);
        local_ = all;
        refresh();
        emit resultsChanged(*all);
    });
    connect(&runner_, &BenchRunner::failed, this, [this](const QString& why) {
        if (!failures_->text().contains(why))
            failures_->setText((failures_->text() + '\n' + why).trimmed());
        failures_->show();
    });
    connect(&runner_, &BenchRunner::finished, this, [this] {
        refresh();
        emit runningChanged(false);
    });
}

void MachinePage::showCardMenu(Benchmark benchmark, const QPoint& where) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(enlarged_ ? "Show all four" : "Enlarge", this, [this, benchmark] { toggleEnlarged(benchmark); });
    if (shown()->conditionsOf(benchmark) != nullptr) {
        const Picture one = benchPicture(*shown(), benchmark, markedBandwidth());
        menu->addAction("Export picture…", this, [this, one] { exportPicture(this, one); });
        menu->addAction("Copy picture", this, [one] { copyPicture(one); });
    }
    menu->popup(where);
}

void MachinePage::toggleEnlarged(Benchmark benchmark) {
    enlarged_ = enlarged_ ? std::nullopt : std::optional(benchmark);
    for (const auto each : allOf<Benchmark>()) {
        cards_[raw(each)]->setVisible(enlarged_.value_or(each) == each);
        cards_[raw(each)]->setEnlarged(enlarged_ == each);
    }
    if (enlarged_)
        cards_[raw(benchmark)]->setFocus();
    status_->setText(statusText());
}

void MachinePage::showThisMachine() {
    BenchResults results;
    if (const auto machine = discoverMachine())
        results = loadKeptResults(*machine).value_or(BenchResults{*machine});
    // Results that could not be kept are not to be lost.
    if (!results.empty() || !local_)
        local_ = std::make_shared<BenchResults>(std::move(results));
    recorded_ = nullptr;
    showsRecorded_ = false;
    refresh();
}

void MachinePage::showRecorded(std::optional<BenchResults> results) {
    recorded_ = std::make_shared<BenchResults>(std::move(results).value_or(BenchResults{}));
    showsRecorded_ = true;
    refresh();
}

void MachinePage::setPresentBandwidth(std::optional<double> gbps) {
    presentGbps_ = gbps && std::isfinite(*gbps) && *gbps >= 0 ? gbps : std::nullopt;
    cards_[raw(Benchmark::Loaded)]->setPresentBandwidth(markedBandwidth());
}

std::optional<double> MachinePage::markedBandwidth() const {
    // A recording's bandwidth says nothing about this machine.
    return recorded_ && !showsRecorded_ ? std::nullopt : presentGbps_;
}

void MachinePage::run() {
    if (isRunning())
        return;
    showsRecorded_ = false;
    failures_->clear();
    failures_->hide();
    progress_->setValue(0);
    runner_.start();
    refresh();
    emit runningChanged(true);
}

void MachinePage::cancel() {
    runner_.cancel();
}

Picture MachinePage::picture() const {
    return enlarged_ ? benchPicture(*shown(), *enlarged_, markedBandwidth())
                     : benchOverviewPicture(*shown(), markedBandwidth());
}

Result<void> MachinePage::saveData(const QString& path) const {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix != "csv" && suffix != "json")
        return usageFailure("cannot tell the format of '{}': end its name in .csv or .json", path.toStdString());
    const auto text = suffix == "csv" ? benchResultsToCsv(*shown()) : benchResultsToJson(*shown()) + '\n';
    return writeWholeFile(path, QByteArray::fromStdString(text));
}

QString MachinePage::statusText() const {
    if (isRunning()) {
        const auto current = Benchmark(std::min(progress_->value(), progress_->maximum() - 1) / 100);
        return toQt(titleOf(current)) + " is running. Leave the machine idle until all four are done.";
    }
    if (shown()->empty())
        return showsRecorded_
                   ? "This recording holds no benchmarks: none had been run on its machine."
                   : "Four benchmarks give live figures a yardstick. They take seconds, and need no privilege.";
    return (showsRecorded_ ? "From the recording, measured " : "Measured ") + benchTimeText(*shown()) +
           (enlarged_ ? ". Double-click to see all four." : ". Double-click a chart to enlarge it.");
}

void MachinePage::refresh() {
    const Machine& machine = shown()->machine;
    const bool running = isRunning();
    title_->setText(!machine.cpus.empty() ? toQt(machine.summary())
                    : showsRecorded_      ? "The recording's machine"
                                          : "This machine");
    status_->setText(statusText());
    progress_->setVisible(running);
    switch_->setVisible(recorded_ && !running);
    switch_->setText(showsRecorded_ ? "Show this machine" : "Show the recording's");
    export_->setEnabled(!shown()->empty());
    const bool again = !showsRecorded_ && !local_->empty();
    run_->setText(running ? "Cancel" : again ? "Measure again" : "Measure this machine");
    setRole(run_, running ? "" : "primary");
    for (bench::CardView* card : cards_) {
        card->setResults(shown());
        card->setAbsence(showsRecorded_ ? "Not in this recording" : running ? "Waiting" : "Not measured yet");
    }
    cards_[raw(Benchmark::Loaded)]->setPresentBandwidth(markedBandwidth());
}

} // namespace latscope
