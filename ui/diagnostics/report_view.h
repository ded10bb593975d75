#pragma once

#include "core/doctor/report.h"

#include <QWidget>

#include <map>

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace latscope {

class CapabilityList;
class FindingCard;
class TopologyView;

/// The body of the Diagnostics page: capabilities and topology on the left, a card for each matter on the right.
class ReportView : public QWidget {
    Q_OBJECT

public:
    ReportView();
    void showReport(const Report& report);

private:
    void addProblemCards(QVBoxLayout& column, const Report& report);
    void addWorkingCard(QVBoxLayout& column, const Report& report);
    void reveal(Capability capability);

    CapabilityList* list_;
    QLabel* topologyTitle_;
    TopologyView* topology_;
    QScrollArea* cards_;
    std::map<Capability, FindingCard*> cardOf_;
};

} // namespace latscope
