// A forest's trees do not depend on one another. Each is grown on a bootstrap resample of a dataset's
// training events.
#pragma once

#include "kernels/trees/grower.h"
#include "kernels/trees/sums.h"

namespace separatrix {

struct Bagging {
  const Dataset& dataset;
  GrowthSettings settings;
  // The trees fit the mean of these, one for each training event, from -1 to 1.
  std::span<const float> targets;
  // Events that share a key are drawn together, or left out together.
  std::span<const uint32_t> keys;
  // This share of each label is kept in a resample. Those kept weigh more, to make up for the others.
  std::span<const double> keptShares;
  // Each tree has a seed.
  std::span<const uint32_t> seeds;
};

// Adds, for each event, the purity that each tree which left it out gives it, and the number of such trees.
std::vector<GrownTree> growForest(const Bagging& bagging, std::span<double> outOfBagPurity,
                                  std::span<uint32_t> outOfBagTrees);

// Gives, for each tree and then each feature, its permutation loss on the events that the tree left out. The
// dataset's events must be in a random order.
void permutationLosses(const Bagging& bagging, std::span<double> losses);

}  // namespace separatrix
