#include "kernels/trees/grower.h"

#include <algorithm>
#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// All the gradients together come to this, which leaves rounding room within 31 bits.
constexpr double kIntegerRange = 1 << 30;
constexpr double kNegligible = 1e-25;

// Growing a bounded batch at a time, deepest first, bounds the histograms that a deep, wide tree holds.
constexpr size_t kPanelsPerBatch = 256;

}  // namespace

Grower::Grower(const Table& table, const GrowthSettings& settings)
    : table_(table),
      settings_(settings),
      search_(table, settings.featuresPerSplit),
      rows_(2 * table.trainCount),
      sums_(table.trainCount),
      partitions_(blockCount(kPanelsPerBatch, table.panelCount())) {}

Entries Grower::room(uint32_t depth) const {
  const size_t start = depth % 2 * table_.trainCount;
  return {rows_.get() + start, table_.trainCount, sums_.get()};
}

Tree Grower::grow(const Gradients& gradients, uint32_t seed) {
  plant(gradients, seed);
  while (true) {
    search_.run(rules_, families_);
    for (Siblings& family : families_) settle(family.smaller), settle(family.larger);
    families_.clear();
    if (waiting_.empty()) return tree_;
    const size_t batch = std::min(waiting_.size(), partitions_.size());
    divide(std::span(waiting_).last(batch));
    waiting_.resize(waiting_.size() - batch);
  }
}

void Grower::plant(const Gradients& gradients, uint32_t seed) {
  const Totals totals = gradients.totals();
  const double curvatureScale = kIntegerRange / std::max(kNegligible, totals.curvature + settings_.l2);
  const double gradientScale = settings_.criterion == Criterion::kNewton
                                   ? kIntegerRange / std::max(kNegligible, totals.gradient)
                                   : curvatureScale;
  const double leastCurvature = std::max(settings_.leastCurvature, settings_.leastShare * totals.curvature);
  rules_ = {settings_.criterion, static_cast<float>(settings_.l2 * curvatureScale),
            static_cast<int32_t>(std::clamp(leastCurvature * curvatureScale, 1.0, kIntegerRange - 1)),
            settings_.leastEvents};
  gainUnit_ = curvatureScale / (gradientScale * gradientScale);

  tree_.assign(1, Node{});
  Siblings& family = families_.emplace_back();
  NodeEvents& root = family.smaller.events;
  const Scales scales{static_cast<float>(gradientScale), static_cast<float>(curvatureScale)};
  root.entries = drawEntries(gradients, scales, settings_.subsample, seed, room(0), root.total);
  root.seed = mixHash(seed, ~0u);
  family.smaller.wantsSplit = canSplit(root);
  family.larger.wantsSplit = false;
  if (search_.histogramsPay(root.entries.count, root.entries.count / 2)) {
    family.smaller.histogram = search_.takeHistogram();
  }
}

bool Grower::canSplit(const NodeEvents& events) const {
  const int32_t curvature = curvatureOf(events.total);
  const bool pure = rules_.criterion != Criterion::kNewton && std::abs(gradientOf(events.total)) == curvature;
  return !pure && curvature / 2 >= rules_.leastCurvature &&
         static_cast<double>(events.entries.count) >= 2 * std::max(1.0, rules_.leastEvents);
}

// Enters a searched node's split into the tree. The last level is never partitioned, as nothing would read
// it.
void Grower::settle(OpenNode& node) {
  const double gain = node.split.merit > 0 ? gainOf(rules_, node.events.total, node.split) * gainUnit_ : 0;
  if (gain > settings_.leastGain) {
    tree_[node.index] = {node.split.cut, static_cast<uint32_t>(tree_.size()), static_cast<float>(gain)};
    tree_.resize(tree_.size() + 2);
    if (node.depth + 1 < settings_.depth) return waiting_.push_back(std::move(node));
  }
  search_.recycle(node.histogram);
}

void Grower::divide(std::span<OpenNode> parents) {
  stretches_.clear();
  for (size_t index = 0; index < parents.size(); index++) {
    const Entries entries = parents[index].events.entries;
    const size_t start = entries.rows - room(parents[index].depth).rows;
    partitions_[index].reset(room(parents[index].depth + 1).part(start, start + entries.count));
    for (size_t begin = 0; begin < entries.count; begin += Partition::kStretch) {
      stretches_.push_back({index, begin});
    }
  }
  parallelFor(stretches_.size(), [&](size_t task) {
    const auto [index, begin] = stretches_[task];
    const Cut cut = parents[index].split.cut;
    partitions_[index].add(parents[index].events.entries.from(begin), cut.comparison(),
                           table_.columns[cut.feature]);
  });
  for (size_t index = 0; index < parents.size(); index++) addFamily(parents[index], partitions_[index]);
}

void Grower::addFamily(OpenNode& parent, const Partition& partition) {
  const auto child = [&](uint32_t side, Entries entries, Sums total) {
    OpenNode node;
    node.events = {entries, total, mixHash(parent.events.seed, ~side)};
    node.index = tree_[parent.index].low + side;
    node.depth = parent.depth + 1;
    node.wantsSplit = canSplit(node.events);
    return node;
  };
  Siblings family{child(0, partition.low(), parent.split.low),
                  child(1, partition.high(), parent.events.total - parent.split.low)};
  auto& [smaller, larger] = family;
  if (smaller.events.entries.count > larger.events.entries.count) std::swap(smaller, larger);
  if (smaller.wantsSplit || larger.wantsSplit) {
    if (parent.histogram &&
        search_.histogramsPay(smaller.events.entries.count, larger.events.entries.count)) {
      larger.histogram = std::move(parent.histogram);
      smaller.histogram = search_.takeHistogram();
    }
    families_.push_back(std::move(family));
  }
  search_.recycle(parent.histogram);
}

}  // namespace separatrix
