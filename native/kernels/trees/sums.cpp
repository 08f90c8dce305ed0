#include "kernels/trees/sums.h"

#include <algorithm>
#include <bit>

#include "kernels/simd.h"
#include "kernels/threads.h"
#include "kernels/trees/router.h"

namespace separatrix {
namespace {

// The bins of this many events fill a cache line.
constexpr size_t kLine = 64;
// This is far enough to cover a read from main memory.
constexpr size_t kAhead = 1024;
// There are several for each of sixteen threads. It is fixed, so that the order of the sums is too.
constexpr size_t kParts = 128;
constexpr size_t kMaxCopies = 8;
constexpr size_t kMergesPerTask = 2048;

// Lists the columns that a tree cuts on, unless they are too many to keep in the cache.
std::vector<const uint8_t*> columnsToFetch(const Tree& tree, const Dataset& dataset) {
  constexpr size_t kMaxColumns = 64;
  std::vector<const uint8_t*> columns;
  for (const Node& node : tree) {
    if (node.isLeaf()) continue;
    const uint8_t* const bins = dataset.columns[node.cut.feature];
    if (std::find(columns.begin(), columns.end(), bins) == columns.end()) columns.push_back(bins);
    if (columns.size() > kMaxColumns) return {};
  }
  return columns;
}

// Lays each event's four terms side by side, so that one vector addition takes them all to its leaf.
void addEvents(const Dataset& dataset, const Gradients& gradients, size_t first, size_t count,
               const uint32_t* __restrict leaves, NodeSums* __restrict sums, size_t copies) {
  const float *const gradient = &gradients.gradient[first], *const hessian = &gradients.hessian[first];
  const float* const yields = &dataset.yields[first];
  const uint8_t* const labels = &dataset.labels[first];
  if (first + kAhead + kLine <= dataset.trainCount) {
    prefetch(labels + kAhead);
    for (const float* values : {gradient, hessian, yields}) {
      for (size_t i = 0; i < kLine; i += kLine / sizeof(float)) prefetch(values + kAhead + i);
    }
  }
  alignas(64) float terms[kLine][4];
  alignas(64) uint32_t slots[kLine];
  for (uint32_t i = 0; i < count; i++) {
    const float signal = yields[i] * static_cast<float>(labels[i]);
    terms[i][0] = gradient[i], terms[i][1] = hessian[i];
    terms[i][2] = yields[i] - signal, terms[i][3] = signal;
    slots[i] = leaves[i] * static_cast<uint32_t>(copies) + (i & static_cast<uint32_t>(copies - 1));
  }
  for (size_t i = 0; i < count; i++) sums[slots[i]] += {terms[i][0], terms[i][1], {terms[i][2], terms[i][3]}};
}

}  // namespace

GrownTree sumNodes(Tree tree, const Dataset& dataset, const Gradients& gradients, uint32_t* leaves) {
  constexpr size_t kBlock = Router::kBlock;
  // It is long enough that a part's own sums cost little beside its events.
  const size_t partSize =
      kBlock * std::max({size_t{1}, 4 * tree.size() / kBlock, dataset.eventCount / kBlock / kParts});
  // Neighbours that share a leaf would wait for each other's additions, so they take turns between copies.
  const size_t copies = std::bit_floor(
      std::clamp(std::min(partSize, dataset.trainCount) / (4 * tree.size()), size_t{1}, kMaxCopies));
  const Router router(tree, dataset.columns);
  const auto usedColumns =
      dataset.eventCount > kMaxEventsInCache ? columnsToFetch(tree, dataset) : std::vector<const uint8_t*>();
  std::vector<std::vector<NodeSums>> parts(blockCount(dataset.eventCount, partSize));
  parallelBlocks(dataset.eventCount, partSize, [&](size_t begin, size_t end) {
    std::vector<NodeSums> sums(tree.size() * copies);
    for (size_t first = begin; first < end; first += kBlock) {
      const size_t last = std::min(end, first + kBlock);
      router.findLeaves(first, last - first, &leaves[first]);
      for (size_t line = first; line < last; line += kLine) {
        // The sums leave memory idle, so the next block's bins are fetched meanwhile.
        if (line + kBlock < dataset.eventCount) {
          for (const uint8_t* bins : usedColumns) prefetch(bins + line + kBlock);
        }
        if (line >= dataset.trainCount) continue;
        addEvents(dataset, gradients, line, std::min(kLine, dataset.trainCount - line), &leaves[line],
                  sums.data(), copies);
      }
    }
    std::vector<NodeSums>& part = parts[begin / partSize];
    part.resize(tree.size());
    for (size_t node = 0; node < tree.size(); node++) {
      if (!tree[node].isLeaf()) continue;
      for (size_t copy = 0; copy < copies; copy++) part[node] += sums[node * copies + copy];
    }
  });

  std::vector<NodeSums> sums(tree.size());
  parallelBlocks(tree.size(), blockCount(kMergesPerTask, parts.size()), [&](size_t begin, size_t end) {
    for (const auto& part : parts) {
      for (size_t node = begin; node < end; node++) sums[node] += part[node];
    }
  });
  for (size_t index = tree.size(); index-- > 0;) {
    if (!tree[index].isLeaf()) (sums[index] += sums[tree[index].left]) += sums[tree[index].left + 1];
  }
  return {std::move(tree), std::move(sums)};
}

}  // namespace separatrix
