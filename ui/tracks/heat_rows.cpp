#include "ui/tracks/heat_rows.h"

#include "ui/tracks/track_spec.h"

#include <QObject>

#include <cmath>

namespace latscope {
namespace {

constexpr double groupGap = 4;

} // namespace

Machine wholeMachine(const Contents& contents) {
    if (contents.segments.empty())
        return {};
    const auto size = [](const Segment& segment) { return segment.plan->machine.cpus.size(); };
    Machine machine = std::ranges::max_element(contents.segments, {}, size)->plan->machine;
    CpuSet listed = machine.online();
    CpuSet selected;
    for (const Segment& segment : contents.segments)
        for (const Cpu& cpu : segment.plan->machine.cpus) {
            if (segment.plan->selects(cpu.id))
                selected.insert(cpu.id);
            if (listed.insert(cpu.id).second)
                machine.cpus.push_back(cpu);
        }
    std::erase_if(machine.cpus, [&](const Cpu& cpu) { return !selected.contains(cpu.id); });
    std::ranges::stable_sort(machine.cpus, {}, [](const Cpu& cpu) { return std::pair(cpu.socket, cpu.kind); });
    return machine;
}

HeatRows::HeatRows(History& history, Metric metric, Scope scope) {
    const auto available = history.rows(metric, scope);
    if (scope == Scope::Cpu) {
        for (const Cpu& cpu : wholeMachine(history.contents()).cpus) {
            const Series series{scope, raw(cpu.id), 0, metric};
            if (cpu.kind == CoreKind::Uniform)
                add(series, nameOfUnit(series), QObject::tr("Socket %1").arg(raw(cpu.socket)),
                    QObject::tr("S%1").arg(raw(cpu.socket)));
            else if (cpu.kind == CoreKind::Performance)
                add(series, nameOfUnit(series), QObject::tr("P-cores"), QObject::tr("P"));
            else
                add(series, nameOfUnit(series), QObject::tr("E-cores"), QObject::tr("E"));
        }
    } else {
        for (const Series& series : available)
            if (scope == Scope::Channel)
                add(series, QObject::tr("Ch %1").arg(series.channel), QObject::tr("Socket %1").arg(series.id),
                    QObject::tr("S%1").arg(series.id));
            else
                add(series, nameOfUnit(series), {}, {});
    }
    for (Row& row : rows_) {
        row.place = measured_.size();
        row.isMeasured = std::ranges::binary_search(available, row.series);
        if (row.isMeasured)
            measured_.push_back(row.series);
    }
}

void HeatRows::add(const Series& series, const QString& label, const QString& group, const QString& shortGroup) {
    if (groups_.empty() || groups_.back().name != group)
        groups_.push_back({group, shortGroup, rows_.size()});
    rows_.push_back({series, label});
    groups_.back().end = rows_.size();
}

double HeatRows::rowHeight(double height) const {
    const double gaps = std::min(groupGap * (double(groups_.size()) - 1), height / 4);
    return (height - gaps) / double(std::max<std::size_t>(rows_.size(), 1));
}

double HeatRows::topOf(std::size_t row, double height) const {
    const auto group =
        std::partition_point(groups_.begin(), groups_.end(), [row](const Group& g) { return g.end <= row; });
    const double gaps = height - rowHeight(height) * double(rows_.size());
    const double gap = groups_.size() > 1 ? gaps / double(groups_.size() - 1) : 0;
    return double(row) * rowHeight(height) + double(group - groups_.begin()) * gap;
}

std::vector<HeatRows::Band> HeatRows::bands(double height, double ratio) const {
    const double each = rowHeight(height);
    // Rows that share pixels get two, since a hot line of one is easy to miss.
    const auto together = each >= 1 ? std::size_t(1) : std::size_t(std::ceil(2 / each));
    const int parting = each >= 9 ? int(ratio) : 0;
    const int last = int(std::lround(height * ratio));
    std::vector<Band> bands;
    for (const Group& group : groups_) {
        const double top = topOf(group.first, height);
        const std::size_t rows = group.end - group.first;
        const std::size_t count = std::max<std::size_t>(1, rows / together);
        const auto edge = [&](std::size_t row) { return int(std::lround((top + double(row) * each) * ratio)); };
        for (std::size_t band = 0; band < count; ++band) {
            const std::size_t first = band * rows / count;
            const std::size_t end = (band + 1) * rows / count;
            const int upper = std::min(edge(first), last - 1);
            const int lower = edge(end) - (end < rows ? parting : 0);
            const Row& lowest = rows_[group.first + end - 1];
            bands.push_back({upper, std::clamp(lower, upper + 1, last), group.first + first, group.first + end,
                             rows_[group.first + first].place, lowest.place + (lowest.isMeasured ? 1 : 0)});
        }
    }
    return bands;
}

} // namespace latscope
