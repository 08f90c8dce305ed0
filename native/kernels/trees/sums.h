#pragma once

#include "kernels/trees/dataset.h"
#include "kernels/trees/gradients.h"

namespace separatrix {

// These are unrounded sums over the training events that reach a node, drawn for its tree or not.
struct alignas(32) NodeSums {
  double gradient = 0, hessian = 0;
  // These are the physical weights, by label.
  double yields[2] = {};

  NodeSums& operator+=(const NodeSums& other) {
    gradient += other.gradient, hessian += other.hessian;
    yields[0] += other.yields[0], yields[1] += other.yields[1];
    return *this;
  }
};

struct GrownTree {
  Tree nodes;
  std::vector<NodeSums> sums;
};

// Sends every event of the dataset down the tree, noting its leaf.
GrownTree sumNodes(Tree tree, const Dataset& dataset, const Gradients& gradients, uint32_t* leaves);

}  // namespace separatrix
