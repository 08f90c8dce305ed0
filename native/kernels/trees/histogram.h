#pragma once

#include "kernels/trees/binning.h"
#include "kernels/trees/dataset.h"
#include "kernels/trees/gradients.h"

namespace separatrix {

struct alignas(64) PanelHistogram {
  GradientPair cells[kMaxPanelWidth][kCellStride];
};

// One panel's histogram of one node is filled a chunk at a time by whichever threads come. Each keeps one
// partial histogram for all its chunks, so that short ones, which share out evenly, cost no more merging.
class alignas(128) HistogramFill {
 public:
  static constexpr size_t kChunk = 4096;

  // Returns the number of chunks.
  size_t reset(const Panel& panel, RowSet rowSet, PanelHistogram& histogram);

  // Returns true for the call that ends last, after which the histogram has the sums at each value of each
  // byte.
  bool add(size_t chunk);

 private:
  PanelHistogram& ownHistogram();

  const Panel* panel_ = nullptr;
  RowSet rowSet_;
  PanelHistogram* histogram_ = nullptr;
  // Each thread has one. The first to come needs none, and uses the histogram itself.
  std::vector<std::unique_ptr<PanelHistogram>> partials_;
  std::atomic<int> firstThread_ = -1;
  std::atomic<size_t> chunksLeft_ = 0;
};

// Turns a filled histogram into each feature's running sums, and takes those from `larger`, if any. Running
// sums subtract as well as plain ones, so only one sibling pays for making them.
void finishHistograms(const Panel& panel, PanelHistogram& smaller, PanelHistogram* larger);

// These are one feature's running sums over some of its bins, which always include bins 0 and 1.
struct RunningSums {
  const GradientPair* sums;
  const uint8_t* bins;
  int count;
};

// Lists every bin, for running sums that skip none.
const uint8_t* everyBin();

// Makes running sums straight from a column. In a small node it visits only the bins that hold events.
class ColumnHistogram {
 public:
  RunningSums fill(const Dataset& dataset, uint32_t feature, RowSet rowSet, GradientPair total);

 private:
  GradientPair addAndMark(const uint8_t* column, RowSet rowSet);
  void addAroundCommonBin(const uint8_t* column, uint8_t commonBin, RowSet rowSet, GradientPair total);
  void mark(uint8_t bin) { occupied_[bin / 64] |= uint64_t{1} << bin % 64; }

  // These two are zero between calls.
  uint64_t occupied_[kMaxBins / 64] = {};
  alignas(64) GradientPair cells_[kMaxBins] = {};
  alignas(64) GradientPair running_[kCellStride] = {};
  uint8_t bins_[kMaxBins] = {};
};

}  // namespace separatrix
