// Summed over the nodes of a level, the gain of one cut has two parts, as in an analysis of variance. The
// main effect is the same step in every node. The rest is its interaction with the cuts above. Any later tree
// can take a main effect with one split, but an interaction is within reach only here, so it is worth more.
#pragma once

#include <span>

#include "kernels/trees/histogram.h"

namespace separatrix {

// Each cut of one feature has its interaction less its main effect, for each unit of the nodes' Hessians.
struct alignas(64) Interactions {
  float withMissingLeft[kMaxBins], withMissingRight[kMaxBins];
  // Some cut parts the nodes' events nearly in half.
  bool hasEvenCut;
};

// Each node gives its running sums over all the feature's bins. `l2` is at least 1.
void findInteractions(std::span<const GradientPair* const> nodes, int binCount, float l2,
                      Interactions& found);

}  // namespace separatrix
