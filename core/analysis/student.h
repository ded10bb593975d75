#pragma once

#include <span>

namespace latscope {

/// The t within which Student's distribution lies, on both sides together, with this probability.
double studentQuantile(unsigned degreesOfFreedom, double probability);

double meanOf(std::span<const double> values);

/// Half the width of Welch's confidence interval for the difference of two means. Each side needs two values.
double welchMargin(std::span<const double> a, std::span<const double> b, double confidence);

} // namespace latscope
