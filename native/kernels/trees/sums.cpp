#include "kernels/trees/sums.h"

#include <algorithm>

#include "kernels/simd.h"
#include "kernels/threads.h"

namespace separatrix {

namespace {

// The columns that a tree cuts on, unless they are too many to keep in the cache.
std::vector<const uint8_t*> columnsToFetch(const Tree& tree, const Table& table) {
  constexpr size_t kMost = 64;
  std::vector<const uint8_t*> columns;
  for (const Node& node : tree) {
    if (node.isLeaf()) continue;
    const uint8_t* const bins = table.columns[node.cut.feature];
    if (std::find(columns.begin(), columns.end(), bins) == columns.end()) columns.push_back(bins);
    if (columns.size() > kMost) return {};
  }
  return columns;
}

}  // namespace

GrownTree sumNodes(Tree tree, const Table& table, Gradients gradients, std::span<uint32_t> leaves) {
  // Long enough that a part's own sums cost little beside its events.
  const size_t partSize =
      kRouteBlock * std::max({size_t{1}, 4 * tree.size() / kRouteBlock, table.eventCount / kRouteBlock / 64});
  // In a small tree neighbours often share a leaf, and would wait for each other's additions.
  const size_t copies = tree.size() < 32 ? 4 : 1;
  const auto usedColumns =
      partSize > kRouteBlock ? columnsToFetch(tree, table) : std::vector<const uint8_t*>();
  std::vector<std::vector<NodeSums>> parts(blockCount(table.eventCount, partSize));
  parallelBlocks(table.eventCount, partSize, [&](size_t begin, size_t end) {
    std::vector<NodeSums> sums(tree.size() * copies);
    for (size_t first = begin; first < end; first += kRouteBlock) {
      const size_t last = std::min(end, first + kRouteBlock);
      findLeaves(tree, table.columns, first, last - first, &leaves[first]);
      for (size_t line = first; line < last; line += 64) {
        // The sums below leave memory idle, so the next block's bins are fetched meanwhile.
        if (line + kRouteBlock < end) {
          for (const uint8_t* bins : usedColumns) prefetch(bins + line + kRouteBlock);
        }
        for (size_t event = line; event < std::min({line + 64, last, table.trainCount}); event++) {
          NodeSums& leaf = sums[leaves[event] * copies + (event & (copies - 1))];
          leaf.gradient += gradients.gradient[event];
          leaf.curvature += gradients.curvature[event];
          leaf.yields[table.labels[event]] += table.yields[event];
        }
      }
    }
    parts[begin / partSize] = std::move(sums);
  });

  std::vector<NodeSums> sums(tree.size());
  for (const auto& part : parts) {
    for (size_t index = 0; index < part.size(); index++) sums[index / copies] += part[index];
  }
  for (size_t index = tree.size(); index-- > 0;) {
    if (!tree[index].isLeaf()) (sums[index] += sums[tree[index].low]) += sums[tree[index].low + 1];
  }
  return {std::move(tree), std::move(sums)};
}

void addLeafValues(std::span<const uint32_t> leaves, const float* values, std::span<float> margins) {
  parallelBlocks(margins.size(), 4096, [&](size_t begin, size_t end) {
    for (size_t event = begin; event < end; event++) margins[event] += values[leaves[event]];
  });
}

}  // namespace separatrix
