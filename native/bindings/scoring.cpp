#include "bindings/nodes.h"
#include "kernels/threads.h"
#include "kernels/trees/router.h"
#include "kernels/trees/shapley.h"

namespace separatrix {
namespace {

// Each array runs over the nodes of all the trees. Tree t has those from starts[t] up to starts[t + 1].
struct PackedTrees {
  PackedTrees(Fields packed, std::span<const uint32_t> treeStarts,
              const std::vector<std::span<const uint8_t>>& bins, size_t eventCount)
      : nodes(packed), value(packed.get<std::span<const double>>("value")), starts(treeStarts) {
    require(value.size() == nodes.feature.size(), "node arrays of one length");
    for (const auto column : bins) {
      require(column.size() == eventCount, "a bin for each event");
      columns.push_back(column.data());
    }
    require(!starts.empty(), "the end of the last tree");
  }

  size_t count() const { return starts.size() - 1; }

  Tree checkedTree(size_t index) const {
    return nodes.checkedTree(starts[index], starts[index + 1], columns.size());
  }

  const BinnedNodes nodes;
  const std::span<const double> value;
  const std::span<const uint32_t> starts;
  std::vector<const uint8_t*> columns;
};

void checkedAddTrees(Fields nodes, std::span<const uint32_t> starts,
                     std::vector<std::span<const uint8_t>> bins, std::span<double> margins) {
  const PackedTrees packed(nodes, starts, bins, margins.size());
  std::vector<Router> trees(packed.count());
  std::vector<const double*> values(trees.size());
  parallelFor(trees.size(), [&](size_t index) {
    trees[index] = Router(packed.checkedTree(index), packed.columns);
    values[index] = &packed.value[starts[index]];
  });
  addTrees(trees, values, margins);
}

size_t depthOf(const Tree& tree) {
  std::vector<size_t> depths(tree.size());
  for (size_t node = 0; node < tree.size(); node++) {
    if (!tree[node].isLeaf()) depths[tree[node].left] = depths[tree[node].left + 1] = depths[node] + 1;
  }
  return *std::max_element(depths.begin(), depths.end());
}

void checkedAddShapleyValues(Fields nodes, std::span<const uint32_t> starts, std::span<const double> shares,
                             std::vector<std::span<const uint8_t>> bins, std::span<const uint32_t> players,
                             std::vector<std::span<double>> values) {
  require(!values.empty(), "at least one player");
  for (const auto column : values) require(column.size() == values[0].size(), "columns of one length");
  const PackedTrees packed(nodes, starts, bins, values[0].size());
  require(shares.size() == packed.value.size(), "a share for each node");
  require(players.size() == bins.size(), "a player for each input");
  requireIndices(players, values.size());
  std::vector<CoveredTree> trees(packed.count());
  parallelFor(trees.size(), [&](size_t index) {
    Tree tree = packed.checkedTree(index);
    const size_t depth = depthOf(tree);
    require(depth <= kMaxExplainedDepth, "trees that are less deep");
    trees[index] = {std::move(tree), depth, &packed.value[starts[index]], &shares[starts[index]]};
  });
  addShapleyValues(trees, packed.columns, players, values);
}

const Export exported[] = {{"addTrees", bind<checkedAddTrees>},
                           {"addShapleyValues", bind<checkedAddShapleyValues>}};

}  // namespace
}  // namespace separatrix
