// These sums over rows serve the checks and the plots. A cell has three numbers: its rows, their weight, and
// their squared weight. Blocks are added up in a fixed order, so that no sum depends on the threads.
#pragma once

#include "kernels/events/rows.h"

namespace separatrix {

// The cells are laid out as [group][reach][training, test].
std::vector<double> tallyRows(const RowStates& states, std::span<const double> weights);

// The edge bins take the overflow.
struct Axis {
  double low, perUnit;
  uint32_t bins;
};

// The cells are laid out as [group][bin of the first axis][bin of the next]. Every axis has a last bin for
// missing values. It throws if a row is out of range.
std::vector<double> fillHistogram(const std::vector<std::span<const float>>& columns,
                                  const std::vector<Axis>& axes, std::span<const uint32_t> rows,
                                  std::span<const double> weights, const RowClasses& classes);

// Gives a feature's lowest value, its count and the next one; the same from the top; and the counts of
// missing values, of values with a fraction, and of -999.
std::vector<double> findExtremes(std::span<const float> values);

// Gives the count, sum, minimum and maximum of the finite values, and how many of them are sentinels.
std::vector<double> summarise(std::span<const double> values, std::span<const double> sentinels);

}  // namespace separatrix
