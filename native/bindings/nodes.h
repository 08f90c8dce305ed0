#pragma once

#include "bindings/binding.h"
#include "kernels/trees/tree.h"

namespace separatrix {

// Each array runs over the nodes of one tree, or of several in turn.
struct BinnedNodes {
  explicit BinnedNodes(Fields nodes)
      : feature(nodes.get<std::span<const int32_t>>("feature")),
        binThreshold(nodes.get<std::span<const uint8_t>>("binThreshold")),
        missingGoesLeft(nodes.get<std::span<const uint8_t>>("missingGoesLeft")),
        left(nodes.get<std::span<const uint32_t>>("left")) {
    for (const size_t size : {binThreshold.size(), missingGoesLeft.size(), left.size()}) {
      require(size == feature.size(), "node arrays of one length");
    }
  }

  Tree checkedTree(size_t start, size_t end, size_t featureCount) const {
    require(start < end && end <= feature.size(), "trees within the node arrays");
    Tree tree(end - start);
    std::vector<uint8_t> reached(tree.size());
    for (size_t node = 0, at = start; at < end; node++, at++) {
      require(node == 0 || reached[node], "a parent for each node");
      if (feature[at] < 0) continue;
      require(static_cast<size_t>(feature[at]) < featureCount, "features in range");
      require(left[at] > node && left[at] < tree.size() - 1, "children after their parent");
      tree[node] = {{feature[at], binThreshold[at], missingGoesLeft[at] != 0}, left[at]};
      require(!reached[left[at]]++ && !reached[left[at] + 1]++, "one parent for each node");
    }
    return tree;
  }

  const std::span<const int32_t> feature;
  const std::span<const uint8_t> binThreshold, missingGoesLeft;
  const std::span<const uint32_t> left;
};

}  // namespace separatrix
