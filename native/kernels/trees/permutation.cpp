#include "kernels/trees/permutation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// A step is a node tied to its column. A leaf leads to itself, so that a detour may take a step too many.
struct Step {
  const uint8_t* bins;
  int32_t feature;
  uint32_t left;
  Comparison comparison;
  bool isLeaf;
  uint32_t parent;
  float purity;

  uint32_t next(uint32_t event) const { return left + comparison.goesRight(bins[event]); }
};

std::vector<Step> stepsOf(const Dataset& dataset, const GrownTree& tree) {
  constexpr Comparison kNeverRight{0, INT8_MAX};
  std::vector<Step> steps(tree.nodes.size());
  for (uint32_t index = 0; index < steps.size(); index++) {
    const Node& node = tree.nodes[index];
    const uint32_t parent = steps[index].parent;
    if (node.isLeaf()) {
      steps[index] = {dataset.columns[0],
                      -1,
                      index,
                      kNeverRight,
                      true,
                      parent,
                      static_cast<float>(purityOf(tree.sums[index]))};
      continue;
    }
    const int32_t feature = node.cut.feature;
    steps[index] = {dataset.columns[feature], feature, node.left, node.cut.comparison(), false, parent, 0};
    steps[node.left].parent = steps[node.left + 1].parent = index;
  }
  return steps;
}

// A detour is an event that has taken one feature's value from a donor, and has left its own path because of
// it.
struct Detour {
  uint32_t node;
  int32_t feature;
  // These are the event and its donor.
  uint32_t sources[2];
};

constexpr size_t kDetoursAtOnce = 512;

// Moves the detours down two levels at a time, so that their loads overlap and no branch is guessed. Those
// that have reached a leaf go to `arrived`.
void walkToLeaves(const Step* steps, Detour* moving, size_t count, Detour* arrived) {
  while (count > 0) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const Detour detour = moving[i];
      const bool isLeaf = steps[detour.node].isLeaf;
      moving[kept] = *arrived = detour;
      kept += !isLeaf, arrived += isLeaf;
    }
    count = kept;
    for (int level = 0; level < 2; level++) {
      for (Detour& detour : std::span(moving, count)) {
        const Step& step = steps[detour.node];
        detour.node = step.next(detour.sources[step.feature == detour.feature]);
      }
    }
  }
}

}  // namespace

// A shuffled value changes nothing above the first cut on an event's path that it takes the other way, so
// only the rest is walked again.
void findPermutationLosses(const Dataset& dataset, const GrownTree& tree, const uint32_t* leaves,
                           std::vector<uint32_t> events, uint32_t seed, std::span<double> losses) {
  const std::vector<Step> steps = stepsOf(dataset, tree);
  const uint32_t count = static_cast<uint32_t>(events.size());
  // Each feature takes its values from a different distance along the events, which wrap round. Every column
  // is then read in order, and so from the cache.
  std::vector<uint32_t> distance(losses.size());
  for (uint32_t feature = 0; feature < distance.size(); feature++) {
    distance[feature] = hashBelow(mixHash(~seed, feature), count);
  }
  events.resize(2 * size_t{count});
  std::copy_n(events.begin(), count, events.begin() + count);

  std::fill(losses.begin(), losses.end(), 0);
  std::vector<uint32_t> path(steps.size()), lastDiverted(losses.size());
  std::vector<Detour> detours(kDetoursAtOnce + losses.size() + 1), arrived(detours.size());
  size_t found = 0;
  double totalWeight = 0;
  for (uint32_t position = 0; position < count; position++) {
    const uint32_t event = events[position], stamp = position + 1;
    totalWeight += std::abs(dataset.weights[event]);
    size_t depth = 0;
    for (uint32_t node = leaves[event]; node != 0; node = steps[node].parent) path[depth++] = node;
    for (uint32_t node = 0; depth > 0;) {
      const Step& step = steps[node];
      const int32_t feature = step.feature;
      const uint32_t donor = events[position + distance[feature]], taken = step.next(donor);
      node = path[--depth];
      const uint32_t diverts = (taken != node) & (lastDiverted[feature] != stamp);
      lastDiverted[feature] = std::max(lastDiverted[feature], stamp * diverts);
      detours[found] = {taken, feature, {event, donor}};
      found += diverts;
    }
    if (found < kDetoursAtOnce && stamp < count) continue;
    walkToLeaves(steps.data(), detours.data(), found, arrived.data());
    for (const Detour& detour : std::span(arrived).first(std::exchange(found, 0))) {
      const uint32_t own = detour.sources[0];
      const float lost = steps[leaves[own]].purity - steps[detour.node].purity;
      losses[detour.feature] +=
          std::abs(dataset.weights[own]) * static_cast<float>(2 * dataset.labels[own] - 1) * lost;
    }
  }
  if (totalWeight == 0) return;
  for (double& loss : losses) loss /= totalWeight;
}

}  // namespace separatrix
