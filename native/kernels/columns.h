// Makes columns ready to be correlated. Each works on the given rows, and takes a value that is not finite as
// missing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

using InputColumns = std::vector<std::span<const float>>;
using OutputColumns = std::vector<std::span<float>>;

// Four numbers for each column: its least and greatest values, its mean under |weight|, and how many are
// missing.
void describeColumns(const InputColumns& columns, std::span<const uint32_t> rows,
                     std::span<const float> weights, std::span<double> descriptions);

// Writes (value - centre) * scale, and 0 for a missing value.
void centreColumns(const InputColumns& columns, std::span<const uint32_t> rows,
                   std::span<const double> centres, std::span<const double> scales,
                   const OutputColumns& centred);

// Writes the weight below each value plus half of the weight tied with it, and NaN for a missing value.
void rankColumns(const InputColumns& columns, std::span<const uint32_t> rows, std::span<const float> weights,
                 const OutputColumns& ranks);

}  // namespace separatrix
