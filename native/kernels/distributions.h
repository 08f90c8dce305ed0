// How each feature's values are spread, for preprocessing and for densities.
#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// Writes each column's finite values in ascending order, with the share of absolute weight up to and
// including each. Returns how many each column has.
std::vector<uint32_t> sortDistributions(const FloatColumns& columns, std::span<const double> weights,
                                        const std::vector<std::span<float>>& values,
                                        const std::vector<std::span<double>>& shares);

// Gives, for each column, a hash of where among `rows` it is not finite. It is 0 if nowhere.
std::vector<double> missingHashes(const FloatColumns& columns, std::span<const uint32_t> rows);

// Gives, for each label, `knots` + 2 sums. An event at position 2.25 gives 3/4 of its weight to knot 2 and
// the rest to knot 3. One whose position is not among the knots, as NaN is not, counts after the last.
std::vector<double> weightAtKnots(std::span<const float> positions, std::span<const uint8_t> labels,
                                  std::span<const double> weights, size_t knots);

}  // namespace separatrix
