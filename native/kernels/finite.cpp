#include "kernels/finite.h"

#include <cmath>

namespace separatrix {
namespace {

// There is no early exit, so that the loop vectorises.
template <class T, class Test>
bool anyOf(std::span<const T> values, const Test& test) {
  unsigned found = 0;
  for (const T value : values) found |= test(value) ? 1u : 0u;
  return found != 0;
}

}  // namespace

bool hasInfinity(std::span<const float> values) {
  return anyOf(values, [](float value) { return std::abs(value) == INFINITY; });
}

template <class T>
bool hasNaN(std::span<const T> values) {
  return anyOf(values, [](T value) { return value != value; });
}

template bool hasNaN(std::span<const float>);
template bool hasNaN(std::span<const double>);

}  // namespace separatrix
