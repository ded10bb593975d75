#pragma once

#include "core/doctor/report.h"

#include <QFrame>

class QHBoxLayout;
class QLabel;
class QToolButton;
class QVBoxLayout;

namespace latscope {

/// Wrapped, selectable, and never taken for markup. `role` is as for setRole().
QLabel* plainLabel(const QString& text, const char* role = "");

/// One matter of a report: a title, then whatever is added, in order.
class FindingCard : public QFrame {
    Q_OBJECT

public:
    FindingCard(Status status, const QString& title);

    void addText(const QString& text, const char* role = "");
    /// Its text, a field and a Copy button for each command, and its date and source.
    void addAdvice(const Advice* advice);
    /// Hidden until the user asks for it.
    void addEvidence(const std::vector<std::string>& lines);
    void addVerification(const Verification& verification);

    void showEvidence();

private:
    void addCommand(const AdviceCommand& command);

    QHBoxLayout* titleRow_;
    QVBoxLayout* body_;
    QToolButton* evidenceButton_ = nullptr;
};

} // namespace latscope
