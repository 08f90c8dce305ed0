#include "kernels/trees/binning.h"

#include "bindings/columns.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

using Columns = std::vector<std::span<const float>>;

std::vector<std::vector<float>> checkedFindEdges(Columns columns, std::span<const uint32_t> rows,
                                                 int binCount) {
  requireIndices(rows, eventCount(columns));
  require(binCount >= 3 && binCount <= kMaxBins, "3 to 256 bins");
  std::vector<std::vector<float>> edges(columns.size());
  parallelFor(columns.size(),
              [&](size_t index) { edges[index] = findEdges(columns[index].data(), rows, binCount); });
  return edges;
}

void checkedAssignBins(Columns columns, std::optional<std::span<const uint32_t>> rows, Columns edges,
                       std::vector<std::span<uint8_t>> bins) {
  if (rows) requireIndices(*rows, eventCount(columns));
  require(edges.size() == columns.size() && bins.size() == columns.size(), "edges and bins for each column");
  require(eventCount(bins) == (rows ? rows->size() : eventCount(columns)), "a bin for each event");
  for (const auto some : edges) require(some.size() <= kMaxEdges, "at most 254 edges");
  assignBins(columns, rows ? rows->data() : nullptr, edges, bins);
}

const Export exported[] = {{"findEdges", bind<checkedFindEdges>}, {"assignBins", bind<checkedAssignBins>}};

}  // namespace
}  // namespace separatrix
