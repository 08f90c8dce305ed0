#pragma once

#include "kernels/trees/histogram.h"

namespace separatrix {

// Gini and entropy take each event's weight as its curvature, and that weight signed by its class as its
// gradient. The Gini decrease is then Newton's gain without the L2 term.
enum class Criterion { kNewton, kGini, kEntropy };

// What limits a split, in the integer units of one tree.
struct SplitRules {
  Criterion criterion;
  float l2;
  int32_t leastCurvature;
  // Effective events on each side. Up to 1 it is not checked.
  double leastEvents;
};

struct Split {
  Cut cut;
  Sums low = 0;
  // Orders the splits of one node. A positive float's bits, which compare as it does and vectorise as
  // integers.
  int32_t merit = 0;
  // Random, so that no column wins ties by coming first.
  uint32_t tieBreak = 0;

  bool beats(const Split& other) const {
    return merit > other.merit || (merit == other.merit && merit > 0 && tieBreak > other.tieBreak);
  }
};

// The events of one node.
struct NodeEvents {
  Entries entries;
  Sums total = 0;
  uint32_t seed = 0;
};

// Replaces `best` with the best split on one feature, if that beats it. Reads up to kMostBins running sums.
void improveSplit(const Table& table, const SplitRules& rules, const NodeEvents& node, uint32_t feature,
                  RunningSums running, Split& best);

// The fall in loss: the sum of G^2 / (H + l2) over the children less the parent's, or the fall in entropy
// (nats).
double gainOf(const SplitRules& rules, Sums total, const Split& split);

}  // namespace separatrix
