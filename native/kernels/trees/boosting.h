#pragma once

#include "kernels/trees/grower.h"
#include "kernels/trees/sums.h"

namespace separatrix {

enum class Loss { kLogistic, kExponential };

// Means over the sizes of the weights.
struct Losses {
  double train, heldOut;
};

// Every event's margin (log-odds) under the trees so far, and the gradients there.
class Boosting {
 public:
  Boosting(const Table& table, const GrowthSettings& settings, Loss loss, float intercept);

  GrownTree grow(uint32_t seed);

  // That of the tree which was grown last.
  size_t nodeCount() const { return nodeCount_; }

  // Adds to each margin the value of its leaf in that tree.
  Losses addLastTree(const float* values);

 private:
  template <class Move>
  Losses update(const Move& moveMargins);

  const Table& table_;
  const Loss loss_;
  Grower grower_;
  Gradients gradients_;
  Buffer<float> margins_;
  Buffer<uint32_t> leaves_;
  size_t nodeCount_ = 0;
};

}  // namespace separatrix
