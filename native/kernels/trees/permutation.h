#pragma once

#include "kernels/trees/sums.h"

namespace separatrix {

inline double purityOf(const NodeSums& sums) {
  return sums.hessian > 0 ? (1 + sums.gradient / sums.hessian) / 2 : 0.5;
}

// Sets, for each feature, the weighted accuracy that a tree loses on `events` when the feature is shuffled
// among them (Breiman, 2001). `leaves` are by event of the dataset, which must be in a random order. A leaf
// counts as right by the share of its weight that has the event's class, which is far less noisy than a vote.
void findPermutationLosses(const Dataset& dataset, const GrownTree& tree, const uint32_t* leaves,
                           std::vector<uint32_t> events, uint32_t seed, std::span<double> losses);

}  // namespace separatrix
