#include "ui/details/statistics_table.h"

#include "ui/theme/theme.h"
#include "ui/theme/wording.h"
#include "ui/tracks/track_spec.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace latscope {

class StatisticsTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;
    static constexpr int meanColumn = 1;

    void show(const Study& study) {
        const bool sameSize = study.rows.size() == rows_.size();
        if (!sameSize)
            beginResetModel();
        natural_ = rows_ = study.rows;
        unit_ = infoOf(study.metric).unit;
        greatest_.clear();
        for (const Statistics& row : rows_)
            if (row.hasValue())
                greatest_[row.series.scope] = std::max(greatest_[row.series.scope], row.mean());
        if (!sameSize)
            endResetModel();
        sort(column_, order_);
        emit headerDataChanged(Qt::Horizontal, 0, 0);
    }

    [[nodiscard]] const Statistics& at(int row) const { return rows_.at(std::size_t(row)); }
    /// The mean, as a share of the greatest among units of its kind.
    [[nodiscard]] double shareOf(int row) const {
        return at(row).hasValue() && at(row).mean() > 0 ? at(row).mean() / greatest_.at(at(row).series.scope) : 0;
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : int(rows_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 6; }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(section);
        if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
            return QStringList{toQt(symbolOf(unit_)),         StatisticsTable::tr("Mean"), StatisticsTable::tr("Min"),
                               StatisticsTable::tr("Median"), StatisticsTable::tr("p95"),  StatisticsTable::tr("Max")}
                .value(section);
        if (role == Qt::ToolTipRole && section > 0)
            return plainToolTip(section == meanColumn
                                    ? StatisticsTable::tr("Weighted, so that a busy interval counts for more.")
                                    : StatisticsTable::tr("Of the intervals' means. Single loads spread much wider."));
        return {};
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        const Statistics& row = at(index.row());
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(index.column());
        if (role == Qt::ToolTipRole && !row.hasValue())
            return plainToolTip(asSentence(describe(row.gap)));
        if (role != Qt::DisplayRole)
            return {};
        if (index.column() > 0)
            return row.hasValue() ? formatNumber(figureOf(row, index.column()), unit_) : "–";
        return row.series.scope == Scope::Channel
                   ? StatisticsTable::tr("S%1 ch %2").arg(row.series.id).arg(row.series.channel)
                   : nameOfUnit(row.series);
    }

    void sort(int column, Qt::SortOrder order) override {
        column_ = column;
        order_ = order;
        rows_ = natural_;
        const double sign = order == Qt::AscendingOrder ? 1 : -1;
        if (column > 0)
            std::ranges::stable_sort(rows_, {}, [&](const Statistics& row) {
                return std::pair(!row.hasValue(), row.hasValue() ? sign * figureOf(row, column) : 0);
            });
        else if (column == 0 && order == Qt::DescendingOrder)
            std::ranges::reverse(rows_);
        if (!rows_.empty())
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }

private:
    static int alignmentOf(int column) {
        return int(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
    }
    static double figureOf(const Statistics& row, int column) {
        return std::array{row.mean(), row.minimum, row.median, row.p95, row.maximum}.at(std::size_t(column - 1));
    }

    std::vector<Statistics> natural_, rows_;
    std::map<Scope, double> greatest_;
    Unit unit_ = Unit::Number;
    int column_ = -1;
    Qt::SortOrder order_ = Qt::AscendingOrder;
};

/// Plain text, and behind each mean a bar.
class StatisticsTable::BarDelegate : public QStyledItemDelegate {
public:
    explicit BarDelegate(Model* model) : QStyledItemDelegate(model), model_(*model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = Theme::current();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, theme.tint(theme.text, 0.08));
        QRectF bar = QRectF(option.rect).adjusted(2, 2, 0, -2);
        bar.setLeft(bar.right() - bar.width() * model_.shareOf(index.row()));
        if (index.column() == Model::meanColumn)
            painter->fillRect(bar, theme.tint(theme.accent, 0.18));
        drawLabel(*painter, option.rect.adjusted(index.column() == 0 ? 4 : 0, 0, -4, 0), index.data().toString(),
                  theme.caption, index.column() <= Model::meanColumn ? theme.text : theme.secondaryText,
                  index.column() == 0 ? Qt::AlignLeft : Qt::AlignRight);
    }

private:
    const Model& model_;
};

StatisticsTable::StatisticsTable(QWidget* parent) : QTableView(parent), model_(new Model(this)) {
    const Theme& theme = Theme::current();
    setAccessibleName(tr("Statistics"));
    setModel(model_);
    setItemDelegate(new BarDelegate(model_));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(theme.line());
    verticalHeader()->setDefaultSectionSize(theme.line() + 3);
    QHeaderView* header = horizontalHeader();
    header->setStyleSheet(QString("font-size: %1px").arg(theme.caption.pixelSize()));
    header->setHighlightSections(false);
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setSectionResizeMode(0, QHeaderView::Fixed);
    header->resizeSection(0, qRound(3.4 * theme.line()));
    header->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    connect(this, &QTableView::activated, this, [this](const QModelIndex& index) {
        if (const Series& series = model_->at(index.row()).series; series.scope == Scope::Cpu)
            emit cpuActivated(CpuId(series.id));
    });
}

void StatisticsTable::showStudy(const Study& study) {
    model_->show(study);
}

QString StatisticsTable::asText() const {
    QString text;
    for (int row = -1; row < model_->rowCount({}); ++row)
        for (int column = 0; column < model_->columnCount({}); ++column) {
            text += (row < 0 ? model_->headerData(column, Qt::Horizontal, Qt::DisplayRole)
                             : model_->index(row, column).data())
                        .toString();
            text += column + 1 < model_->columnCount({}) ? '\t' : '\n';
        }
    return text;
}

} // namespace latscope
