#include "kernels/trees/permutation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// A detour is an event that has taken one feature's value from a donor, and has left its own path because of
// it.
struct Detour {
  uint32_t node, event, donor;
  int32_t feature;
};

constexpr size_t kDetoursAtOnce = 512;

// Moves the detours down a level at a time, so that their loads overlap and no branch is guessed.
void walkToLeaves(const Dataset& dataset, const Tree& tree, std::span<Detour> detours,
                  std::vector<uint32_t>& moving) {
  moving.resize(detours.size());
  size_t count = detours.size();
  for (uint32_t i = 0; i < count; i++) moving[i] = i;
  while (true) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t index = moving[kept] = moving[i];
      kept += !tree[detours[index].node].isLeaf();
    }
    if ((count = kept) == 0) return;
    for (size_t i = 0; i < count; i++) {
      Detour& detour = detours[moving[i]];
      const Node& node = tree[detour.node];
      const uint32_t sources[] = {detour.event, detour.donor};
      const uint32_t source = sources[node.cut.feature == detour.feature];
      detour.node = node.left + node.cut.comparison().goesRight(dataset.columns[node.cut.feature][source]);
    }
  }
}

}  // namespace

// A shuffled value changes nothing above the first cut on an event's path that it takes the other way, so
// only the rest is walked again.
void findPermutationLosses(const Dataset& dataset, const GrownTree& tree, const uint32_t* leaves,
                           std::vector<uint32_t> events, uint32_t seed, std::span<double> losses) {
  const Tree& nodes = tree.nodes;
  const uint32_t count = static_cast<uint32_t>(events.size());
  for (uint32_t i = 1; i < count; i++) std::swap(events[i], events[hashBelow(mixHash(seed, i + 1), i + 1)]);
  // Each feature takes its values from a different distance along the shuffled events, which wrap round.
  std::vector<uint32_t> distance(losses.size());
  for (uint32_t feature = 0; feature < distance.size(); feature++) {
    distance[feature] = hashBelow(mixHash(~seed, feature), count);
  }
  events.resize(2 * size_t{count});
  std::copy_n(events.begin(), count, events.begin() + count);

  std::vector<uint32_t> parent(nodes.size());
  for (uint32_t index = 0; index < nodes.size(); index++) {
    if (!nodes[index].isLeaf()) parent[nodes[index].left] = parent[nodes[index].left + 1] = index;
  }
  const auto vote = [&](uint32_t leaf) { return static_cast<int>(tree.sums[leaf].gradient > 0); };

  std::fill(losses.begin(), losses.end(), 0);
  std::vector<uint32_t> path(nodes.size()), lastDiverted(losses.size()), moving;
  std::vector<Detour> detours(kDetoursAtOnce + losses.size() + 1);
  size_t found = 0;
  double totalWeight = 0;
  for (uint32_t position = 0; position < count; position++) {
    const uint32_t event = events[position], stamp = position + 1;
    totalWeight += std::abs(dataset.weights[event]);
    size_t depth = 0;
    for (uint32_t node = leaves[event]; node != 0; node = parent[node]) path[depth++] = node;
    while (depth > 0) {
      const uint32_t own = path[--depth];
      const Node& node = nodes[parent[own]];
      const int32_t feature = node.cut.feature;
      const uint32_t donor = events[position + distance[feature]];
      const uint32_t taken = node.left + node.cut.comparison().goesRight(dataset.columns[feature][donor]);
      const uint32_t diverts = (taken != own) & (lastDiverted[feature] != stamp);
      lastDiverted[feature] = std::max(lastDiverted[feature], stamp * diverts);
      detours[found] = {taken, event, donor, feature};
      found += diverts;
    }
    if (found < kDetoursAtOnce && stamp < count) continue;
    const auto batch = std::span(detours).first(std::exchange(found, 0));
    walkToLeaves(dataset, nodes, batch, moving);
    for (const Detour& detour : batch) {
      const int lost =
          (vote(leaves[detour.event]) - vote(detour.node)) * (2 * dataset.labels[detour.event] - 1);
      losses[detour.feature] += std::abs(dataset.weights[detour.event]) * static_cast<float>(lost);
    }
  }
  if (totalWeight == 0) return;
  for (double& loss : losses) loss /= totalWeight;
}

}  // namespace separatrix
