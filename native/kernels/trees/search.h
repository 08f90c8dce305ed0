#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/trees/split.h"

namespace separatrix {

// Running sums for every feature, a panel at a time.
using Histogram = std::unique_ptr<PanelHistogram[]>;

struct OpenNode {
  NodeEvents events;
  uint32_t index = 0, depth = 0;
  bool wantsSplit = true;
  // Empty where reading the columns directly is cheaper.
  Histogram histogram;
  Split split;
};

// Two children, or a root alone. The larger starts with its parent's histogram.
struct Siblings {
  OpenNode smaller, larger;
};

// Finds the best split of many nodes at once, so that even small nodes keep every thread busy.
class SplitSearch {
 public:
  SplitSearch(const Table& table, size_t featuresPerSplit);

  // Whether histograms of every feature, with the larger node's by subtraction, beat reading the drawn
  // columns.
  bool histogramsPay(size_t smallerCount, size_t largerCount) const;
  Histogram takeHistogram();
  void recycle(Histogram& histogram);

  void run(const SplitRules& rules, std::span<Siblings> families);

 private:
  // One stretch of the smaller node's events, for one panel.
  struct Task {
    uint32_t family, panel, stretch;
  };

  // Where a feature is among the panels.
  struct Lane {
    uint32_t panel, bit;
  };

  void drawFeatures(uint32_t seed, uint32_t* masks) const;
  void plan(std::span<Siblings> families);
  bool completeHistograms(const Task& task, Siblings& family);
  Split searchPanel(const SplitRules& rules, const OpenNode& node, size_t panel, uint32_t mask) const;

  const Table& table_;
  std::vector<Lane> usableFeatures_;
  size_t featuresPerSplit_;
  // By panel, a bit for each usable feature.
  std::vector<uint32_t> usableMasks_;
  std::vector<Histogram> spareHistograms_;
  std::vector<Task> tasks_;
  // For each family and panel.
  std::vector<HistogramFill> fills_;
  // For each node and panel: a bit for each feature drawn, and the best split among them.
  std::vector<uint32_t> masks_;
  std::vector<Split> splits_;
};

}  // namespace separatrix
