#pragma once

#include "core/doctor/report.h"

#include <QListWidget>

namespace latscope {

/// A row for each capability, with its status. It is as tall as its rows.
class CapabilityList : public QListWidget {
    Q_OBJECT

public:
    CapabilityList();
    void showFindings(const std::vector<Finding>& findings);

signals:
    void chosen(latscope::Capability capability);
};

} // namespace latscope
