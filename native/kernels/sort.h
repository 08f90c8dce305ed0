#pragma once

#include <cstdint>
#include <span>

namespace separatrix {

// Gives the positions of the values in ascending order. Ties keep their order, -0 equals 0, and NaN comes
// last.
void argsort(std::span<const float> values, std::span<uint32_t> order);
void argsort(std::span<const double> values, std::span<uint32_t> order);
void argsort(std::span<const uint32_t> values, std::span<uint32_t> order);

}  // namespace separatrix
