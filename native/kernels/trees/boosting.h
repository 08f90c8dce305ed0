#pragma once

#include <vector>

#include "kernels/trees/grower.h"
#include "kernels/trees/sums.h"

namespace separatrix {

// Grows trees on the gradients and Hessians that an objective has worked out, whatever its loss.
class GradientGrower {
 public:
  GradientGrower(const Dataset& dataset, const GrowthSettings& settings)
      : dataset_(dataset), grower_(dataset, settings), gradients_(dataset.trainCount) {}

  // The derivatives are those of the training events, and `leaves` is written for the held-out ones too.
  GrownTree grow(const float* gradients, const float* hessians, uint32_t seed, uint32_t* leaves,
                 std::optional<Tree> cuts);

 private:
  const Dataset& dataset_;
  Grower grower_;
  Gradients gradients_;
};

// These objectives have a fast path. Their definitions are in src-main/learners/objectives.
enum class FusedLoss { kLogistic, kExponential, kSoftmax, kSquared, kHuber, kQuantile };

struct FusedObjective {
  FusedLoss loss;
  // Each output starts at one of these, and under the quantile loss stands for one of those.
  std::vector<float> intercepts, quantiles;
  // Each event's class or value. The losses of two classes read the dataset's labels instead.
  std::vector<float> truths;
};

// Each is a mean over the magnitudes of the weights.
struct Losses {
  double train, heldOut;
};

// The fast path keeps every event's outputs under the trees so far. Trees take the outputs in turn, and a
// round's are all fitted to the derivatives at its start. Only those of the next tree are held.
class FusedBoosting {
 public:
  FusedBoosting(const Dataset& dataset, const GrowthSettings& settings, FusedObjective objective);

  // Given `cuts`, it only sums their nodes.
  GrownTree grow(uint32_t seed, std::optional<Tree> cuts);

  // Counts the nodes of the tree that was grown last.
  size_t nodeCount() const { return nodeCount_; }

  // Adds each event's leaf of that tree to its output. The losses are found only as a round ends.
  Losses addLastTree(const float* values);

 private:
  template <class Move>
  Losses update(const Move& moveMargins);
  float residualScale(const float* lastValues) const;
  void findLosses(size_t first, size_t count, float* losses);
  void findDerivatives(size_t first, size_t count, float* losses, float* gradient, float* hessian) const;

  const Dataset& dataset_;
  const FusedObjective objective_;
  Grower grower_;
  Gradients gradients_;
  std::vector<Buffer<float>> margins_;
  // The logarithm of the softmax's denominator, or else the median size of the residuals, as the round began.
  Buffer<float> normalisers_;
  float scale_ = 1;
  size_t output_ = 0;
  Buffer<uint32_t> leaves_;
  size_t nodeCount_ = 0;
};

}  // namespace separatrix
