#pragma once

#include "kernels/trees/binning.h"
#include "kernels/trees/entries.h"
#include "kernels/trees/table.h"

namespace separatrix {

// The padding keeps one bin of different features out of the same cache set.
inline constexpr size_t kCellStride = kMostBins + 8;

struct alignas(64) PanelHistogram {
  Sums cells[kPanelWidth][kCellStride];
};

// Sets `histogram` to the sums of the entries at each value of each of a panel's bytes.
void fillHistogram(const Panel& panel, Entries entries, PanelHistogram& histogram);

// Adds the partial histograms to `smaller`, turns it into each feature's running sums, and takes those from
// `larger`, if any. Running sums subtract as well as plain ones, so only one sibling pays for making them.
void finishHistograms(const Panel& panel, std::span<const PanelHistogram> partials, PanelHistogram& smaller,
                      PanelHistogram* larger);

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
