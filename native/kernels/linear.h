// The loops of models that are a weighted sum of their inputs.
#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// Adds Σ coefficient × input to each event's sum, in order and in double, as exports do.
void addColumns(const FloatColumns& inputs, std::span<const double> coefficients, std::span<double> sums);

// For each input, Σ weight × value over the events.
std::vector<double> weightedSums(const FloatColumns& inputs, std::span<const double> weights);

// Each is convex in an event's lead: its margin, with the sign that makes right answers positive.
enum class LeadLoss { kLogistic, kSquaredHinge };

struct LossTerms {
  LeadLoss loss;
  // An event of negative weight stops pulling once it is this far on the wrong side.
  double wrongSideLimit;
  std::span<const double> margins, weights;
  std::span<const uint8_t> labels;
  // Outputs: the first and second derivatives of each event's weighted loss by its margin.
  std::span<double> slopes;
  std::span<float> curvatures;
};

// Returns the weighted sum of the losses.
double findLossTerms(const LossTerms& terms);

// Cholesky's factorisation, in place, of the rows of [A | B]. The upper triangle of the symmetric A becomes
// U, where A = UᵀU, and B becomes U⁻ᵀB. B must be 0 above its diagonal, as a vector and the identity are.
// Gives false if a squared pivot is not above `leastPivot`.
bool factorise(std::span<double> matrix, size_t size, double leastPivot);

}  // namespace separatrix
