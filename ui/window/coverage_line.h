#pragma once

#include "core/plan/plan.h"

#include <QWidget>

class QToolButton;

namespace latscope {

/// What a plan leaves out.
struct Coverage {
    QString missing; ///< a sentence; empty if everything that was asked for, and that the machine has, is measured
    bool needsPermission = false;
    std::vector<MetricGroup> switchedOff; ///< those that would give something
};
Coverage coverageOf(const Plan& plan);

/// A line of plain text that is elided rather than making its window wider.
class ElidedLabel : public QWidget {
    Q_OBJECT

public:
    explicit ElidedLabel(QWidget* parent = nullptr);

    void setText(const QString& text);
    [[nodiscard]] const QString& text() const { return text_; }
    [[nodiscard]] QSize sizeHint() const override;

private:
    void paintEvent(QPaintEvent* event) override;

    QString text_;
};

/// The one line under the tracks that says what is missing or switched off, and offers the next step.
class CoverageLine : public QWidget {
    Q_OBJECT

public:
    explicit CoverageLine(QWidget* parent = nullptr);

    /// Only a live capture can be authorised or changed.
    void showPlan(const Plan& plan, bool live);

signals:
    void diagnosticsRequested();
    void authoriseRequested();
    void turnOnRequested(const std::vector<latscope::MetricGroup>& groups);

private:
    void paintEvent(QPaintEvent* event) override;

    Coverage coverage_;
    ElidedLabel* missing_;
    QToolButton* diagnostics_;
    QToolButton* authorise_;
    QToolButton* turnOn_;
};

} // namespace latscope
