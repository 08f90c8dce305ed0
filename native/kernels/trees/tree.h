#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

// A cut on binned values.
struct Cut {
  // -1 at a leaf.
  int32_t feature = -1;
  uint8_t lastLowBin = 0;
  bool missingGoesLow = true;

  // Subtracting 1 wraps the missing bin round to the top, so that one comparison serves both directions.
  bool goesHigh(uint8_t bin) const {
    const uint8_t wrap = !missingGoesLow;
    return static_cast<uint8_t>(bin - wrap) > static_cast<uint8_t>(lastLowBin - wrap);
  }
};

struct Node {
  Cut cut;
  // The high child is the node after the low one. Children come after their parent.
  uint32_t low = 0;
  float gain = 0;

  bool isLeaf() const { return cut.feature < 0; }
};

using Tree = std::vector<Node>;
using BinColumns = std::span<const uint8_t* const>;

inline constexpr size_t kRouteBlock = 4096;

// The leaf that each of `count` events reaches, from event `first` on. At most kRouteBlock of them.
void findLeaves(std::span<const Node> tree, BinColumns columns, size_t first, size_t count, uint32_t* leaves);

// Adds to each margin the value of the leaf that its event reaches in each tree.
void addTrees(std::span<const Tree> trees, std::span<const double* const> values, BinColumns columns,
              std::span<double> margins);

}  // namespace separatrix
