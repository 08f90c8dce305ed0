#include "kernels/trees/tree.h"

#include <algorithm>

#include "kernels/simd.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

// Sweeping costs a vector operation for every node, and walking a few scalar ones for every level.
constexpr size_t kMostSweptNodes = std::min(511, 12 * kVectorBytes);

// Applies each cut to all the events. An event's place is a byte: a low child keeps its parent's.
void sweep(std::span<const Node> tree, BinColumns columns, size_t first, size_t count, uint32_t* leaves) {
  alignas(64) uint8_t places[kRouteBlock];
  std::fill_n(places, count, 0);
  uint8_t placeOfNode[kMostSweptNodes] = {};
  uint32_t nodeAtPlace[256] = {};
  uint8_t lastPlace = 0;
  for (uint32_t index = 0; index < tree.size(); index++) {
    const Node node = tree[index];
    const uint8_t from = placeOfNode[index];
    nodeAtPlace[from] = index;
    if (node.isLeaf()) continue;
    const uint8_t to = ++lastPlace;
    placeOfNode[node.low] = from;
    placeOfNode[node.low + 1] = to;
    const uint8_t* const bins = columns[node.cut.feature] + first;
    for (size_t i = 0; i < count; i++) {
      const bool moves = (places[i] == from) & node.cut.goesHigh(bins[i]);
      places[i] = moves ? to : places[i];
    }
  }
  for (size_t i = 0; i < count; i++) leaves[i] = nodeAtPlace[places[i]];
}

// Moves every unfinished event down one level at a time, so that their loads overlap and no branch is
// guessed.
void walk(std::span<const Node> tree, BinColumns columns, size_t first, size_t count, uint32_t* leaves) {
  uint32_t events[kRouteBlock], nodes[kRouteBlock];
  uint8_t goesOn[kRouteBlock];
  for (uint32_t i = 0; i < count; i++) events[i] = i, nodes[i] = 0;
  while (count > 0) {
    for (size_t i = 0; i < count; i++) {
      const Node& node = tree[nodes[i]];
      nodes[i] = node.low + node.cut.goesHigh(columns[node.cut.feature][first + events[i]]);
      goesOn[i] = !tree[nodes[i]].isLeaf();
    }
    // A loop of its own: stores whose places wait on the loads above would hold those loads back.
    if (std::find(goesOn, goesOn + count, 0) == goesOn + count) continue;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t event = events[i], node = nodes[i];
      events[kept] = event;
      leaves[event] = nodes[kept] = node;
      kept += goesOn[i];
    }
    count = kept;
  }
}

}  // namespace

void findLeaves(std::span<const Node> tree, BinColumns columns, size_t first, size_t count,
                uint32_t* leaves) {
  (tree.size() <= kMostSweptNodes ? sweep : walk)(tree, columns, first, count, leaves);
}

void addTrees(std::span<const Tree> trees, std::span<const double* const> values, BinColumns columns,
              std::span<double> margins) {
  // A large tree is worth keeping in the cache for several blocks of events.
  const size_t blocks = trees.empty() || trees[0].size() <= kMostSweptNodes ? 1 : 4;
  parallelBlocks(margins.size(), blocks * kRouteBlock, [&](size_t begin, size_t end) {
    uint32_t leaves[kRouteBlock];
    for (size_t index = 0; index < trees.size(); index++) {
      for (size_t first = begin; first < end; first += kRouteBlock) {
        const size_t count = std::min(kRouteBlock, end - first);
        findLeaves(trees[index], columns, first, count, leaves);
        for (size_t i = 0; i < count; i++) margins[first + i] += values[index][leaves[i]];
      }
    }
  });
}

}  // namespace separatrix
