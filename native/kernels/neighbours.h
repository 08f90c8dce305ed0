#pragma once

#include "kernels/matrix.h"

namespace separatrix {

// For each event, sums the positive and the negative votes of its k nearest points; of two as near, the
// first. A vote fades as exp(-d²/D²), where D is the distance to the furthest of the k.
void neighbourVotes(std::span<const float> points, std::span<const float> votes, size_t k,
                    const FloatColumns& events, std::span<double> positive, std::span<double> negative);

// Writes the mean of the same points' values, under their faded weights. With levels it writes a quantile for
// each: the least value up to which the points have that share of the weight.
void neighbourValues(std::span<const float> points, std::span<const float> weights,
                     std::span<const float> values, size_t k, std::span<const double> levels,
                     const FloatColumns& events, const std::vector<std::span<double>>& outputs);

}  // namespace separatrix
