#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/trees/split.h"

namespace separatrix {

// A histogram has running sums for every feature, a panel at a time.
using Histogram = std::unique_ptr<PanelHistogram[]>;

struct OpenNode {
  NodeRows events;
  uint32_t index = 0, depth = 0;
  bool wantsSplit = true;
  // It is empty where reading the columns directly is cheaper.
  Histogram histogram;
  // It is among the nodes whose Interactions are found.
  bool isCompared = false;
  Split split;
};

// Siblings are two children, or a root alone. The larger starts with its parent's histogram.
struct Siblings {
  OpenNode smaller, larger;
};

// Finds the best split of many nodes at once, so that even small nodes keep every thread busy.
class SplitSearch {
 public:
  SplitSearch(const Dataset& dataset, size_t featuresPerSplit);

  // Only the features at these places are searched from now on. The same share of them is drawn for a split.
  void keepTo(const std::vector<bool>& places);

  // Says whether histograms of every feature, with the larger node's by subtraction, beat reading the drawn
  // columns.
  bool histogramsPay(size_t smallerCount, size_t largerCount) const;
  Histogram takeHistogram();
  void recycle(Histogram& histogram);

  void run(const SplitRules& rules, std::span<Siblings> pairs);

 private:
  // A task is one chunk of the smaller node's events, for one panel.
  struct Task {
    uint32_t siblings, panel, chunk;
  };

  // A lane says where a feature is among the panels.
  struct Lane {
    uint32_t panel, bit;
  };

  void drawFeatures(uint32_t seed, uint32_t* masks) const;
  void plan(std::span<Siblings> pairs);
  bool completeHistograms(const Task& task, Siblings& siblings);
  std::vector<const PanelHistogram*> chooseCompared(std::span<Siblings> pairs) const;
  void compare(const SplitRules& rules, std::span<const PanelHistogram* const> histograms);
  Split searchPanel(const SplitRules& rules, const OpenNode& node, size_t panel, uint32_t mask) const;

  const Dataset& dataset_;
  std::vector<Lane> usableFeatures_;
  // The first is of all the features, and the second of those that are searched.
  size_t featuresPerSplit_ = 0, drawCount_ = 0;
  double drawnShare_ = 1;
  // Each panel has a bit for each usable feature.
  std::vector<uint32_t> usableMasks_;
  std::vector<Histogram> spareHistograms_;
  std::vector<Task> tasks_;
  // Each pair of siblings has one for each panel.
  std::vector<HistogramFill> fills_;
  // Each node has, for each panel, a bit for each feature drawn, and the best split among them.
  std::vector<uint32_t> masks_;
  std::vector<Split> splits_;
  // Each place among the panels has one.
  std::vector<Interactions> interactions_;
  bool favoursInteractions_ = false;
};

}  // namespace separatrix
