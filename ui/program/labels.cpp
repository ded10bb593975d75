#include "ui/program/labels.h"

#include "ui/theme/theme.h"

namespace latscope {

QLabel* wrappingLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    setRole(label, role);
    return label;
}

} // namespace latscope
