#pragma once

#include "core/history/history.h"

#include <QString>

namespace latscope {

/// The rows of a heat map in topology order, and where they fall in a given height.
class HeatRows {
public:
    struct Row {
        Series series;
        QString label;
        bool isMeasured = false;
        std::size_t place = 0; ///< how many rows above it are, which is its place in measured()
    };
    /// A socket, or one kind of its cores.
    struct Group {
        QString name;
        QString shortName;
        std::size_t first = 0;
        std::size_t end = 0;
    };
    /// A strip of pixels and the rows that it shows: one, unless they outnumber the pixels.
    struct Band {
        int top = 0;
        int bottom = 0;
        std::size_t first = 0;
        std::size_t end = 0;
        std::size_t firstMeasured = 0; ///< the same rows in measured()
        std::size_t endMeasured = 0;
    };

    HeatRows(History& history, Metric metric, Scope scope);

    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
    [[nodiscard]] const std::vector<Series>& measured() const { return measured_; }

    /// From the top, in device pixels, of which `ratio` make a logical one. Every row is in exactly one band.
    [[nodiscard]] std::vector<Band> bands(double height, double ratio = 1) const;
    /// The logical top of a row, and the height of all rows.
    [[nodiscard]] double topOf(std::size_t row, double height) const;
    [[nodiscard]] double rowHeight(double height) const;

private:
    void add(const Series& series, const QString& label, const QString& group, const QString& shortGroup);

    std::vector<Row> rows_;
    std::vector<Group> groups_;
    std::vector<Series> measured_;
};

/// The machine with every CPU that any plan counted on, in topology order.
Machine wholeMachine(const Contents& contents);

} // namespace latscope
