#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// Passed when low ≤ value < high. A NaN leaves that side open.
struct Window {
  size_t feature;
  double low, high;
  bool missingPasses;
};

// Finds, for each event, the first box whose every window it passes, or else the number of boxes.
void firstBoxes(const std::vector<std::vector<Window>>& boxes, const FloatColumns& events,
                std::span<uint32_t> first);

}  // namespace separatrix
