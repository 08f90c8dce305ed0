#include "bindings/binding.h"
#include "kernels/threads.h"
#include "kernels/trees/router.h"

namespace separatrix {
namespace {

// Each array runs over the nodes of all the trees. Tree t has those from starts[t] up to starts[t + 1].
void checkedAddTrees(Fields packed, std::span<const uint32_t> starts,
                     std::vector<std::span<const uint8_t>> bins, std::span<double> margins) {
  const auto feature = packed.get<std::span<const int32_t>>("feature");
  const auto lastLowBin = packed.get<std::span<const uint8_t>>("lastLowBin");
  const auto missingGoesLow = packed.get<std::span<const uint8_t>>("missingGoesLow");
  const auto low = packed.get<std::span<const uint32_t>>("low");
  const auto value = packed.get<std::span<const double>>("value");
  for (const size_t size : {lastLowBin.size(), missingGoesLow.size(), low.size(), value.size()}) {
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
      require(low[at] > node && low[at] < tree.size() - 1, "children after their parent");
      tree[node] = {{feature[at], lastLowBin[at], missingGoesLow[at] != 0}, low[at]};
      require(!reached[low[at]]++ && !reached[low[at] + 1]++, "one parent for each node");
    }
    trees[index] = Router(tree, columns);
    values[index] = &value[start];
  });
  addTrees(trees, values, margins);
}

const Export exported[] = {{"addTrees", bind<checkedAddTrees>}};

}  // namespace
}  // namespace separatrix
