#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

// Items, halved again and again across their widest feature, so that neighbours in `order` are close in
// space.
struct KdTree {
  // These are the first of an item's features, and the step from one item to the next.
  struct Items {
    std::vector<const float*> features;
    size_t step, count;

    float at(size_t item, size_t feature) const { return features[feature][item * step]; }
  };

  // A node is a range of `order`. Its halves are the nodes `left` and `left` + 1, and a leaf has a `left` of
  // 0.
  struct Node {
    size_t begin, end, left = 0;
  };

  // Every leaf but the last holds exactly `leafSize` items.
  KdTree(const Items& items, size_t leafSize);

  std::vector<uint32_t> order;
  // The root is first, and a node comes before its halves.
  std::vector<Node> nodes;
};

// This holds the minimum and maximum of each feature among some items.
class Bounds {
 public:
  Bounds(const KdTree::Items& items, std::span<const uint32_t> chosen);
  Bounds(const Bounds& first, const Bounds& second);

  size_t widestFeature() const;
  // No item of the one is nearer than this to any of the other.
  double squaredGap(const Bounds& other) const;
  // No item is further than this from the origin.
  double squaredReach() const;

 private:
  struct Range {
    float minimum, maximum;
  };
  std::vector<Range> ranges_;
};

}  // namespace separatrix
