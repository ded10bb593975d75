#pragma once

#include "ui/machine/card.h"

#include <QWidget>

#include <memory>

namespace latscope::bench {

/// A card that answers the pointer.
class CardView : public QWidget {
    Q_OBJECT

public:
    CardView(Benchmark benchmark, QWidget* parent);

    void setResults(std::shared_ptr<const BenchResults> results);
    void setAbsence(const QString& absence);
    void setPresentBandwidth(std::optional<double> gbps);
    void setEnlarged(bool enlarged);

    /// What the last painting put at this point.
    [[nodiscard]] std::optional<Hit> hitAt(const QPointF& point) const;

    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// By a double click, or by Enter.
    void activated();

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void invalidate();

    Benchmark benchmark_;
    std::shared_ptr<const BenchResults> results_ = std::make_shared<BenchResults>();
    QString absence_;
    std::optional<double> presentGbps_;
    bool enlarged_ = false;

    QImage painted_; ///< so that following the pointer does not paint a large matrix again
    HitTest hitTest_;
    QRectF mark_;
};

} // namespace latscope::bench
