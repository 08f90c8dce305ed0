#pragma once

#include "kernels/trees/entries.h"
#include "kernels/trees/table.h"

namespace separatrix {

// Unrounded sums over the training events that reach a node, drawn for its tree or not.
struct alignas(32) NodeSums {
  double gradient = 0, curvature = 0;
  // Physical, by label.
  double yields[2] = {};

  NodeSums& operator+=(const NodeSums& other) {
    gradient += other.gradient, curvature += other.curvature;
    yields[0] += other.yields[0], yields[1] += other.yields[1];
    return *this;
  }
};

struct GrownTree {
  Tree nodes;
  std::vector<NodeSums> sums;
};

// Sends every event of the table down the tree, noting its leaf.
GrownTree sumNodes(Tree tree, const Table& table, const Gradients& gradients, uint32_t* leaves);

}  // namespace separatrix
