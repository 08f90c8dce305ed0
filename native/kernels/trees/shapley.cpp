// Let z be the share of the cover that passes a player's cuts on the way to a leaf, and o be 1 if the event
// passes them and else 0. With the factor f(t) = z (1 - t) + o t, the leaf gives that player its value times
// the integral, from 0 to 1, of (o - z) / f times the product of all players' factors (Owen, 1972).
//
// That is a polynomial of a degree below the depth, so a few Gauss-Legendre points integrate it exactly.
// Products go down the tree and their sums come back up, with no branch that depends on the event. Where a
// player cuts again, the new factor and (o - z) / f take the place of the old.
#include "kernels/trees/shapley.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/threads.h"

namespace separatrix {
namespace {

// The events that walk a tree together.
constexpr size_t kEvents = 64;
struct alignas(64) Lanes {
  double of[kEvents];
};

struct Point {
  double place, weight;
};

// Gives the Gauss-Legendre rule on (0, 1), by Newton's method on the roots of Legendre's polynomial.
std::vector<Point> gaussLegendre(size_t count) {
  const double n = static_cast<double>(count);
  std::vector<Point> points;
  for (size_t root = 0; root < count; root++) {
    double x = std::cos(std::numbers::pi * (static_cast<double>(root) + 0.75) / (n + 0.5)), slope = 1;
    for (int step = 0; step < 8; step++) {
      double value = 1, previous = 0;
      for (double k = 1; k <= n; k++) {
        const double next = ((2 * k - 1) * x * value - (k - 1) * previous) / k;
        previous = value, value = next;
      }
      slope = n * (x * value - previous) / (x * x - 1);
      x -= value / slope;
    }
    points.push_back({(1 - x) / 2, 1 / ((1 - x * x) * slope * slope)});
  }
  return points;
}

class Walk {
 public:
  Walk(std::span<const uint8_t* const> bins, std::span<const uint32_t> players, size_t playerCount,
       size_t depth)
      : bins_(bins),
        players_(players),
        stride_(depth / 2 + 1),
        passes_(depth + 1),
        products_((depth + 1) * stride_),
        sums_((depth + 1) * stride_),
        values_(playerCount),
        paths_(playerCount, {1, &passes_[0]}) {
    std::fill_n(passes_[0].of, kEvents, 1.0);
    std::fill_n(products_.begin(), stride_, passes_[0]);
  }

  void add(const CoveredTree& tree, std::span<const Point> points, size_t begin, size_t end) {
    tree_ = &tree, points_ = points, begin_ = begin, count_ = end - begin;
    visit(0, 0);
  }

  const double* valuesOf(size_t player) const { return values_[player].of; }

 private:
  // These are a player's z and o, so far.
  struct Path {
    double share;
    const Lanes* passes;
  };

  // Sums the leaves below a node, each times its product, at each point.
  void visit(uint32_t index, size_t level) {
    const Node& node = tree_->nodes[index];
    const bool isLeaf = node.isLeaf();
    const double value = isLeaf ? tree_->values[index] : 0;
    for (size_t at = level * stride_, end = at + points_.size(); at < end; at++) {
      const double* __restrict product = products_[at].of;
      double* __restrict sum = sums_[at].of;
      for (size_t event = 0; event < kEvents; event++) sum[event] = value * product[event];
    }
    if (isLeaf) return;

    const uint32_t player = players_[node.cut.feature];
    const Path before = paths_[player];
    const Comparison comparison = node.cut.comparison();
    std::array<uint8_t, kEvents> bins{};
    std::copy_n(bins_[node.cut.feature] + begin_, count_, bins.begin());
    const double* __restrict passed = before.passes->of;
    double* __restrict passes = passes_[level + 1].of;
    for (size_t event = 0; event < kEvents; event++)
      passes[event] = comparison.goesRight(bins[event]) ? 0 : passed[event];
    follow(node.left, level, player, before);
    for (size_t event = 0; event < kEvents; event++) passes[event] = passed[event] - passes[event];
    follow(node.left + 1, level, player, before);
    paths_[player] = before;
  }

  // An event passes this cut too, or fails first here, or has failed before. Each case has a constant.
  void follow(uint32_t child, size_t level, uint32_t player, const Path& before) {
    const double share = tree_->shares[child], z = before.share * share;
    paths_[player] = {z, &passes_[level + 1]};
    const double* passed = before.passes->of;
    const double* passes = passes_[level + 1].of;
    const size_t above = level * stride_, below = above + stride_;
    for (size_t at = 0; at < points_.size(); at++) {
      const double t = points_[at].place, old = 1 / (before.share * (1 - t) + t);
      descend(passed, passes, share, z * (1 - t) * old - share, t * old, products_[above + at].of,
              products_[below + at].of);
    }
    visit(child, level + 1);
    for (size_t at = 0; at < points_.size(); at++) {
      const auto [t, weight] = points_[at];
      const double old = (1 - before.share) / (before.share * (1 - t) + t), failing = -1 / (1 - t);
      const double passing = (1 - z) / (z * (1 - t) + t);
      ascend(passed, passes, weight * (failing - old), weight * (passing - failing), sums_[below + at].of,
             sums_[above + at].of, values_[player].of);
    }
  }

  static void descend(const double* passed, const double* passes, double always, double ifPassed,
                      double ifPasses, const double* parent, double* __restrict child) {
    for (size_t event = 0; event < kEvents; event++)
      child[event] = parent[event] * (always + ifPassed * passed[event] + ifPasses * passes[event]);
  }

  static void ascend(const double* passed, const double* passes, double ifPassed, double ifPasses,
                     const double* child, double* __restrict parent, double* __restrict values) {
    for (size_t event = 0; event < kEvents; event++) {
      parent[event] += child[event];
      values[event] += child[event] * (ifPassed * passed[event] + ifPasses * passes[event]);
    }
  }

  const std::span<const uint8_t* const> bins_;
  const std::span<const uint32_t> players_;
  // Each level has this many places for its products and sums, one for each point.
  const size_t stride_;
  std::vector<Lanes> passes_, products_, sums_, values_;
  std::vector<Path> paths_;
  const CoveredTree* tree_ = nullptr;
  std::span<const Point> points_;
  size_t begin_ = 0, count_ = 0;
};

}  // namespace

void addShapleyValues(std::span<const CoveredTree> trees, std::span<const uint8_t* const> bins,
                      std::span<const uint32_t> players, std::span<const std::span<double>> values) {
  if (values.empty()) return;
  size_t depth = 0;
  for (const CoveredTree& tree : trees) depth = std::max(depth, tree.depth);
  std::vector<std::vector<Point>> rules;
  for (size_t count = 0; count <= (depth + 1) / 2; count++) rules.push_back(gaussLegendre(count));

  parallelBlocks(values[0].size(), kEvents, [&](size_t begin, size_t end) {
    Walk walk(bins, players, values.size(), depth);
    for (const CoveredTree& tree : trees)
      walk.add(tree, rules[(std::min(tree.depth, values.size()) + 1) / 2], begin, end);
    for (size_t player = 0; player < values.size(); player++) {
      const double* found = walk.valuesOf(player);
      for (size_t event = begin; event < end; event++) values[player][event] += found[event - begin];
    }
  });
}

}  // namespace separatrix
