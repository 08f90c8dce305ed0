// Each value becomes one byte. Bin 0 is missing, and any other is one more than the edges at or below the
// value.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

inline constexpr int kMaxBins = 256;
inline constexpr int kMaxEdges = kMaxBins - 2;

// Finite, ascending edges that make at most `binCount` bins, the missing one included, of the values at
// `rows`.
std::vector<float> findEdges(const float* values, std::span<const uint32_t> rows, int binCount);

// Bins each column's values at `rows`, or all of them if that is null.
void assignBins(std::span<const std::span<const float>> columns, const uint32_t* rows,
                std::span<const std::span<const float>> edges, std::span<const std::span<uint8_t>> bins);

}  // namespace separatrix
