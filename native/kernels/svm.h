#pragma once

#include "kernels/matrix.h"

namespace separatrix {

// Adds Σ coefficient · exp(-gamma · squared distance), over the points, to each event's sum.
void addGaussians(std::span<const float> points, std::span<const float> coefficients, float gamma,
                  const FloatColumns& events, std::span<double> sums);

// Does the same in double, for scoring. Large coefficients cancel, and floats would move a score in its
// fourth digit.
void addGaussiansExactly(std::span<const float> points, std::span<const float> coefficients, double gamma,
                         const FloatColumns& events, std::span<double> sums);

// Part of the SVM's dual problem. An event's coefficient lies between 0 and its bound, whose sign is its
// class. Its residual is its class, ±1, minus the sum of Gaussians there.
struct WorkingSet {
  // These are the same events, by row and by column.
  std::span<const float> points;
  FloatColumns events;
  std::span<const double> bounds;
  std::span<double> coefficients, residuals;
};

// Sequential minimal optimisation, with second-order choice of pairs (Fan, Chen and Lin, 2005), until no
// pair's residuals are out of order by more than the tolerance.
void solveWorkingSet(const WorkingSet& set, float gamma, double tolerance);

}  // namespace separatrix
