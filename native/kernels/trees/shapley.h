// Exact Shapley values of a sum of trees. A player who is absent takes both sides of a cut, each with its
// share of the cover, as in TreeSHAP (Lundberg and others, 2020).
#pragma once

#include <span>

#include "kernels/trees/tree.h"

namespace separatrix {

inline constexpr size_t kMaxExplainedDepth = 200;

struct CoveredTree {
  Tree nodes;
  size_t depth = 0;
  // Each node has a value, which is read at a leaf, and its share of its parent's cover, from 0 to 1.
  const double* values = nullptr;
  const double* shares = nullptr;
};

// Each input has a column of bins, and belongs to one player. Each player has a column of values.
void addShapleyValues(std::span<const CoveredTree> trees, std::span<const uint8_t* const> bins,
                      std::span<const uint32_t> players, std::span<const std::span<double>> values);

}  // namespace separatrix
