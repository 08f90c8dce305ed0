#include "kernels/finite.h"

#include <cmath>
#include <limits>

namespace separatrix {

bool hasInfinity(std::span<const float> values) {
  // With no early exit, so that the loop vectorises.
  unsigned found = 0;
  for (const float value : values)
    found |= std::fabs(value) == std::numeric_limits<float>::infinity() ? 1u : 0u;
  return found != 0;
}

}  // namespace separatrix
