#pragma once

#include <cmath>
#include <cstddef>

namespace separatrix {

// Sums term(i) in a fixed number of lanes, which vectorises and gives the same result at any vector width.
template <class Term>
double sumInLanes(size_t count, const Term& term) {
  constexpr size_t kSumLanes = 16;
  float lanes[kSumLanes] = {};
  size_t i = 0;
  for (; i + kSumLanes <= count; i += kSumLanes) {
    for (size_t lane = 0; lane < kSumLanes; lane++) lanes[lane] += term(i + lane);
  }
  double sum = 0;
  for (; i < count; i++) sum += term(i);
  for (const float lane : lanes) sum += lane;
  return sum;
}

inline double sumOfSizes(const float* values, size_t count) {
  return sumInLanes(count, [values](size_t i) { return std::abs(values[i]); });
}

}  // namespace separatrix
