#pragma once

#include "kernels/trees/sums.h"

namespace separatrix {

// Sets, for each feature, the weighted accuracy that a tree loses on `events` when the feature is shuffled
// among them (Breiman, 2001). `leaves` are by event of the dataset.
void findPermutationLosses(const Dataset& dataset, const GrownTree& tree, const uint32_t* leaves,
                           std::vector<uint32_t> events, uint32_t seed, std::span<double> losses);

}  // namespace separatrix
