#include "kernels/finite.h"

#include <algorithm>
#include <cmath>

namespace separatrix {
namespace {

// It stops only between blocks, so that the inner loop vectorises.
template <class T, class Test>
bool anyOf(std::span<const T> values, const Test& test) {
  constexpr size_t kBlock = 1024;
  unsigned found = 0;
  for (size_t first = 0; !found && first < values.size(); first += kBlock)
    for (const T value : values.subspan(first, std::min(kBlock, values.size() - first)))
      found |= test(value) ? 1u : 0u;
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
