#include "kernels/boxes.h"

#include <algorithm>

#include "kernels/threads.h"

namespace separatrix {

// Every event meets every window, as vector loops beat stopping at the first that fails.
void firstBoxes(const std::vector<std::vector<Window>>& boxes, const FloatColumns& events,
                std::span<uint32_t> first) {
  constexpr size_t kBlock = 1024;
  parallelBlocks(first.size(), kBlock, [&](size_t begin, size_t end) {
    const size_t count = end - begin;
    uint32_t* found = &first[begin];
    std::fill_n(found, count, static_cast<uint32_t>(boxes.size()));
    for (auto box = static_cast<uint32_t>(boxes.size()); box-- > 0;) {
      uint32_t fails[kBlock] = {};
      for (const Window window : boxes[box]) {
        const float* values = &events[window.feature][begin];
        const uint32_t missingFails = !window.missingPasses;
        for (size_t i = 0; i < count; i++) {
          const double value = values[i];
          fails[i] |= (value < window.low) | (value >= window.high) | ((value != value) & missingFails);
        }
      }
      // A choice would become a masked store, which NEON lacks.
      for (size_t i = 0; i < count; i++) found[i] = std::min(found[i], box | (0 - fails[i]));
    }
  });
}

}  // namespace separatrix
