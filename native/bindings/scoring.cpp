#include "bindings/binding.h"
#include "kernels/threads.h"
#include "kernels/trees/router.h"

namespace separatrix {
namespace {

// Each array runs over the nodes of all the trees. Tree t has those from starts[t] up to starts[t + 1].
void checkedAddTrees(Fields packed, std::span<const uint32_t> starts,
                     std::vector<std::span<const uint8_t>> bins, std::span<double> margins) {
  const auto feature = packed.get<std::span<const int32_t>>("feature");
  const auto binThreshold = packed.get<std::span<const uint8_t>>("binThreshold");
  const auto missingGoesLeft = packed.get<std::span<const uint8_t>>("missingGoesLeft");
  const auto left = packed.get<std::span<const uint32_t>>("left");
  const auto value = packed.get<std::span<const double>>("value");
  for (const size_t size : {binThreshold.size(), missingGoesLeft.size(), left.size(), value.size()}) {
    require(size == feature.size(), "node arrays of one length");
  }
  std::vector<const uint8_t*> columns;
  for (const auto column : bins) {
    require(column.size() == margins.size(), "a bin for each event");
    columns.push_back(column.data());
  }

  require(!starts.empty(), "the end of the last tree");
  std::vector<Router> trees(starts.size() - 1);
  std::vector<const double*> values(trees.size());
  parallelFor(trees.size(), [&](size_t index) {
    const size_t start = starts[index], end = starts[index + 1];
    require(start < end && end <= feature.size(), "trees within the node arrays");
    Tree tree(end - start);
    std::vector<uint8_t> reached(tree.size());
    for (size_t node = 0, at = start; at < end; node++, at++) {
      require(node == 0 || reached[node], "a parent for each node");
      if (feature[at] < 0) continue;
      require(static_cast<size_t>(feature[at]) < columns.size(), "features in range");
      require(left[at] > node && left[at] < tree.size() - 1, "children after their parent");
      tree[node] = {{feature[at], binThreshold[at], missingGoesLeft[at] != 0}, left[at]};
      require(!reached[left[at]]++ && !reached[left[at] + 1]++, "one parent for each node");
    }
    trees[index] = Router(tree, columns);
    values[index] = &value[start];
  });
  addTrees(trees, values, margins);
}

const Export exported[] = {{"addTrees", bind<checkedAddTrees>}};

}  // namespace
}  // namespace separatrix
