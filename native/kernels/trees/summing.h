#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/floats.h"

namespace separatrix {

// Sums in a fixed number of lanes, which gives the same result at any vector width.
template <bool kMagnitudes>
double sumInLanes(const float* values, size_t count) {
  constexpr size_t kSumLanes = 16;
  Floats sums[kSumLanes / kLanes];
  std::fill(std::begin(sums), std::end(sums), broadcast(0));
  size_t i = 0;
  while (i + kSumLanes <= count) {
    for (Floats& sum : sums) {
      const Floats some = load(values + i);
      sum = sum + (kMagnitudes ? larger(some, broadcast(0) - some) : some);
      i += kLanes;
    }
  }
  double total = 0;
  for (; i < count; i++) total += kMagnitudes ? std::max(values[i], -values[i]) : values[i];
  for (const Floats sum : sums) {
    float lanes[kLanes];
    store(lanes, sum);
    for (const float lane : lanes) total += lane;
  }
  return total;
}

inline double sumOf(const float* values, size_t count) { return sumInLanes<false>(values, count); }
inline double sumOfMagnitudes(const float* values, size_t count) { return sumInLanes<true>(values, count); }

}  // namespace separatrix
