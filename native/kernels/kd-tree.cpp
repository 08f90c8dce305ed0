#include "kernels/kd-tree.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/threads.h"

namespace separatrix {
namespace {

// Puts the `lowCount` items that are lowest in the widest feature first.
void halve(const KdTree::Items& items, std::span<uint32_t> order, size_t lowCount) {
  // A few items show the widest well enough, and spare a pass over every feature.
  std::vector<uint32_t> sample;
  for (size_t i = 0; i < order.size(); i += order.size() / 24 + 1) sample.push_back(order[i]);
  const size_t feature = Bounds(items, sample).widestFeature();
  std::vector<std::pair<float, uint32_t>> keyed(order.size());
  for (size_t i = 0; i < order.size(); i++) {
    const float value = items.at(order[i], feature);
    keyed[i] = {std::isnan(value) ? 0 : value, order[i]};
  }
  std::nth_element(keyed.begin(), keyed.begin() + lowCount, keyed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (size_t i = 0; i < order.size(); i++) order[i] = keyed[i].second;
}

}  // namespace

KdTree::KdTree(const Items& items, size_t leafSize) : order(items.count), nodes{{0, items.count}} {
  std::iota(order.begin(), order.end(), 0u);
  for (size_t first = 0, last = 1; first < last; first = std::exchange(last, nodes.size())) {
    for (size_t node = first; node < last; node++) {
      const size_t begin = nodes[node].begin, end = nodes[node].end;
      if (end - begin <= leafSize) continue;
      const size_t middle = begin + blockCount(end - begin, leafSize) / 2 * leafSize;
      nodes[node].left = nodes.size();
      nodes.insert(nodes.end(), {{begin, middle}, {middle, end}});
    }
    parallelFor(last - first, [&](size_t index) {
      const Node node = nodes[first + index];
      if (node.left == 0) return;
      halve(items, std::span(order).subspan(node.begin, node.end - node.begin),
            nodes[node.left].end - node.begin);
    });
  }
}

Bounds::Bounds(const KdTree::Items& items, std::span<const uint32_t> chosen) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  ranges_.assign(items.features.size(), {kInfinity, -kInfinity});
  for (const uint32_t item : chosen) {
    for (size_t feature = 0; feature < ranges_.size(); feature++) {
      const float value = items.at(item, feature);
      ranges_[feature] = {std::min(ranges_[feature].minimum, value),
                          std::max(ranges_[feature].maximum, value)};
    }
  }
}

Bounds::Bounds(const Bounds& first, const Bounds& second) : ranges_(first.ranges_) {
  for (size_t i = 0; i < ranges_.size(); i++) {
    const Range other = second.ranges_[i];
    ranges_[i] = {std::min(ranges_[i].minimum, other.minimum), std::max(ranges_[i].maximum, other.maximum)};
  }
}

size_t Bounds::widestFeature() const {
  const auto narrower = [](Range a, Range b) { return a.maximum - a.minimum < b.maximum - b.minimum; };
  return std::max_element(ranges_.begin(), ranges_.end(), narrower) - ranges_.begin();
}

double Bounds::squaredGap(const Bounds& other) const {
  double sum = 0;
  for (size_t i = 0; i < ranges_.size(); i++) {
    const Range a = ranges_[i], b = other.ranges_[i];
    const double gap = std::max({0.0f, a.minimum - b.maximum, b.minimum - a.maximum});
    sum += gap * gap;
  }
  return sum;
}

double Bounds::squaredReach() const {
  double sum = 0;
  for (const Range range : ranges_) sum += std::pow(std::max(-range.minimum, range.maximum), 2.0);
  return sum;
}

}  // namespace separatrix
