// These are the loops of models that are a weighted sum of their inputs.
#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// Adds Σ coefficient × input to each event's sum, in order and in double, as exports do.
void addColumns(const FloatColumns& inputs, std::span<const double> coefficients, std::span<double> sums);

// Gives, for each input, Σ weight × value over the events.
std::vector<double> weightedSums(const FloatColumns& inputs, std::span<const double> weights);

// Each loss is convex in the signed margin, whose sign makes right answers positive.
enum class MarginLoss { kLogistic, kSquaredHinge };

struct LossTerms {
  MarginLoss loss;
  // An event of negative weight stops pulling once it is this far on the wrong side.
  double wrongSideLimit;
  std::span<const double> margins, weights;
  std::span<const uint8_t> labels;
  // These receive the first and second derivatives of each event's weighted loss by its margin.
  std::span<double> gradients;
  std::span<float> hessians;
};

// Returns the weighted sum of the losses.
double findLossTerms(const LossTerms& terms);

// Cholesky's factorisation, in place, of the rows of [A | B]. The upper triangle of the symmetric A becomes
// U, where A = UᵀU, and B becomes U⁻ᵀB. B must be 0 above its diagonal, as a vector and the identity are.
// Gives false if a squared pivot is not above `minPivot`.
bool factorise(std::span<double> matrix, size_t size, double minPivot);

}  // namespace separatrix
