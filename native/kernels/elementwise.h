// These preprocessing steps take each value alone. Each works in place, and computes in double.
#pragma once

#include <span>

namespace separatrix {

// Replaces whatever is not finite.
void fillMissing(std::span<float> values, float fill);

// What is finite becomes `mark`, which is 0 or 1, and the rest becomes the other.
void markFinite(std::span<float> values, float mark);

void square(std::span<float> values);

// (value - mean) * factor, held within the limit of 0. NaN stays.
void standardise(std::span<float> values, double mean, double factor, double limit);

// Straight lines between points whose x rise, and level beyond them. NaN stays.
void interpolate(std::span<float> values, std::span<const double> x, std::span<const double> y);

}  // namespace separatrix
