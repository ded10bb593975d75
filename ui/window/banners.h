#pragma once

#include <QWidget>

#include <functional>

class QVBoxLayout;

namespace latscope {

/// News that needs no answer at once: a strip above the page, never a dialog.
class Banners : public QWidget {
    Q_OBJECT

public:
    enum class Tone : std::uint8_t { Note, Warning, Failure };
    struct Offer {
        QString label;
        std::function<void()> accept; ///< called after the banner has gone
    };

    explicit Banners(QWidget* parent = nullptr);

    /// Shows plain text, in place of any banner of the same name. With the same tone, only the text changes.
    void post(const QString& name, Tone tone, const QString& text, const std::vector<Offer>& offers = {});
    void retract(const QString& name);
    /// Empty if there is none of that name.
    [[nodiscard]] QString textOf(const QString& name) const;

private:
    class Strip;
    [[nodiscard]] Strip* find(const QString& name) const;

    QVBoxLayout* stack_;
};

} // namespace latscope
