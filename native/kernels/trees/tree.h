#pragma once

#include <cstdint>
#include <vector>

namespace separatrix {

// This is a cut as one addition and one signed comparison, which every instruction set has for vectors of
// bytes.
struct Comparison {
  uint8_t shift;
  int8_t limit;

  bool goesRight(uint8_t bin) const { return static_cast<int8_t>(bin + shift) > limit; }
};

// A cut compares binned values.
struct Cut {
  // -1 at a leaf.
  int32_t feature = -1;
  uint8_t binThreshold = 0;
  bool missingGoesLeft = true;

  // Shifting by one less wraps the missing bin round to the top.
  Comparison comparison() const {
    const uint8_t shift = 127 + missingGoesLeft;
    return {shift, static_cast<int8_t>(binThreshold + shift)};
  }
};

struct Node {
  Cut cut;
  // The right child is the node after the left one. Children come after their parent.
  uint32_t left = 0;
  float gain = 0;

  bool isLeaf() const { return cut.feature < 0; }
};

using Tree = std::vector<Node>;

}  // namespace separatrix
