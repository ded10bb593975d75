#pragma once

#include "app/options/command_line.h"

#include <QApplication>
#include <QSize>

namespace latscope {

// Each takes the words after its name and returns the exit status.
int runWindow(std::span<const std::string> words);
int runReport(std::span<const std::string> words);

/// "--size 1280x720"
Option sizeOption(std::string help, std::optional<QSize>& target);

/// Makes the application object. Without `onScreen`, it needs no display.
std::unique_ptr<QApplication> startApplication(bool onScreen);

/// Whether a window could be shown.
bool hasDisplay();

/// Has Qt start on a platform that needs none.
void doWithoutDisplay();

} // namespace latscope
