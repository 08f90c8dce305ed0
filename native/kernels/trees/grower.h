#pragma once

#include "kernels/trees/search.h"

namespace separatrix {

struct GrowthSettings {
  Criterion criterion;
  uint32_t depth, featuresPerSplit;
  // The share of the events that each tree draws.
  double subsample;
  double l2;
  // The least that each side of a split holds: curvature, its share of the whole tree's, and effective
  // events.
  double leastCurvature, leastShare, leastEvents;
  double leastGain;
};

// Grows the trees of every learner, and keeps its memory from one to the next.
class Grower {
 public:
  Grower(const Table& table, const GrowthSettings& settings);

  Tree grow(const Gradients& gradients, uint32_t seed);

 private:
  void plant(const Gradients& gradients, uint32_t seed);
  void divide(std::span<OpenNode> parents);
  void addFamily(OpenNode& parent, const Partition& partition);
  bool canSplit(const NodeEvents& events) const;
  void settle(OpenNode& node);
  Entries room(uint32_t depth) const;

  const Table& table_;
  const GrowthSettings settings_;
  SplitSearch search_;
  // Levels take turns between the two halves.
  Buffer<uint32_t> rows_;
  Buffer<Sums> sums_;

  Tree tree_;
  SplitRules rules_{};
  double gainUnit_ = 0;
  std::vector<Siblings> families_;
  // Nodes whose split is chosen, and whose children are still to be searched.
  std::vector<OpenNode> waiting_;
  struct Stretch {
    size_t parent, begin;
  };
  std::vector<Stretch> stretches_;
  std::vector<Partition> partitions_;
};

}  // namespace separatrix
