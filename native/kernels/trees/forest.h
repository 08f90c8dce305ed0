// Trees that do not depend on one another, each grown on a bootstrap resample of a table's training events.
#pragma once

#include "kernels/trees/grower.h"
#include "kernels/trees/sums.h"

namespace separatrix {

struct Bagging {
  const Table& table;
  GrowthSettings settings;
  // By event. Those that share a key are drawn together, or left out together.
  std::span<const uint32_t> keys;
  // By label, the share of a resample that is kept. Those kept weigh more, to make up for the others.
  std::span<const double> keptShares;
  // One for each tree.
  std::span<const uint32_t> seeds;
};

// Adds, for each event, the purity that each tree which left it out gives it, and the number of such trees.
std::vector<GrownTree> growForest(const Bagging& bagging, std::span<double> outOfBagPurity,
                                  std::span<uint32_t> outOfBagTrees);

// For each tree and then each feature, its permutation loss on the events that the tree left out.
void permutationLosses(const Bagging& bagging, std::span<double> losses);

}  // namespace separatrix
