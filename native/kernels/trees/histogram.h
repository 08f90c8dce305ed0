#pragma once

#include "kernels/trees/binning.h"
#include "kernels/trees/entries.h"
#include "kernels/trees/table.h"

namespace separatrix {

struct alignas(64) PanelHistogram {
  Sums cells[kWidestPanel][kCellStride];
};

// One panel's histogram of one node, filled a stretch at a time by whichever threads come. Each keeps one
// partial histogram for all its stretches, so that short ones, which share out evenly, cost no more merging.
class alignas(128) HistogramFill {
 public:
  static constexpr size_t kStretch = 4096;

  // Returns the number of stretches.
  size_t reset(const Panel& panel, Entries entries, PanelHistogram& histogram);

  // True for the call that ends last, after which the histogram has the sums at each value of each byte.
  bool add(size_t stretch);

 private:
  PanelHistogram& ownHistogram();

  const Panel* panel_ = nullptr;
  Entries entries_;
  PanelHistogram* histogram_ = nullptr;
  // By thread. The first to come needs none, and uses the histogram itself.
  std::vector<std::unique_ptr<PanelHistogram>> partials_;
  std::atomic<int> firstThread_ = -1;
  std::atomic<size_t> stretchesLeft_ = 0;
};

// Turns a filled histogram into each feature's running sums, and takes those from `larger`, if any. Running
// sums subtract as well as plain ones, so only one sibling pays for making them.
void finishHistograms(const Panel& panel, PanelHistogram& smaller, PanelHistogram* larger);

// One feature's running sums over some of its bins, which always include bins 0 and 1.
struct RunningSums {
  const Sums* sums;
  const uint8_t* bins;
  int count;
};

// Lists every bin, for running sums that skip none.
const uint8_t* everyBin();

// Makes running sums straight from a column. In a small node it visits only the bins that hold events.
class ColumnHistogram {
 public:
  RunningSums fill(const Table& table, uint32_t feature, Entries entries, Sums total);

 private:
  Sums addAndMark(const uint8_t* column, Entries entries);
  void addAroundCommonBin(const uint8_t* column, uint8_t commonBin, Entries entries, Sums total);
  void mark(uint8_t bin) { occupied_[bin / 64] |= uint64_t{1} << bin % 64; }

  // These two are zero between calls.
  uint64_t occupied_[kMostBins / 64] = {};
  alignas(64) Sums cells_[kMostBins] = {};
  alignas(64) Sums running_[kCellStride] = {};
  uint8_t bins_[kMostBins] = {};
};

}  // namespace separatrix
