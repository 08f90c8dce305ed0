#pragma once

#include "kernels/trees/grower.h"
#include "kernels/trees/sums.h"

namespace separatrix {

// Grows trees on the gradients and Hessians that an objective has worked out, whatever its loss.
class GradientGrower {
 public:
  GradientGrower(const Dataset& dataset, const GrowthSettings& settings)
      : dataset_(dataset), grower_(dataset, settings), gradients_(dataset.trainCount) {}

  // The derivatives are those of the training events, and `leaves` is written for the held-out ones too.
  GrownTree grow(const float* gradients, const float* hessians, uint32_t seed, uint32_t* leaves);

 private:
  const Dataset& dataset_;
  Grower grower_;
  Gradients gradients_;
};

// These two objectives have a fast path. Their definitions are in src-main/learners/objectives.
enum class FusedLoss { kLogistic, kExponential };

// Each is a mean over the magnitudes of the weights.
struct Losses {
  double train, heldOut;
};

// The fast path keeps every event's margin (log-odds) under the trees so far, and the gradients there.
class FusedBoosting {
 public:
  FusedBoosting(const Dataset& dataset, const GrowthSettings& settings, FusedLoss loss, float intercept);

  GrownTree grow(uint32_t seed);

  // Counts the nodes of the tree that was grown last.
  size_t nodeCount() const { return nodeCount_; }

  // Adds to each margin the value of its leaf in that tree.
  Losses addLastTree(const float* values);

 private:
  template <class Move>
  Losses update(const Move& moveMargins);

  const Dataset& dataset_;
  const FusedLoss loss_;
  Grower grower_;
  Gradients gradients_;
  Buffer<float> margins_;
  Buffer<uint32_t> leaves_;
  size_t nodeCount_ = 0;
};

}  // namespace separatrix
