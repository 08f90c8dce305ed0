#include "kernels/distributions.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

std::vector<uint32_t> checkedSort(FloatColumns columns, std::span<const double> weights,
                                  std::vector<std::span<float>> values,
                                  std::vector<std::span<double>> shares) {
  const size_t count = weights.size();
  require(eventCount(columns) == count && eventCount(values) == count && eventCount(shares) == count,
          "one of each an event");
  require(values.size() == columns.size() && shares.size() == columns.size(), "outputs for each column");
  return sortDistributions(columns, weights, values, shares);
}

std::vector<double> checkedHashes(FloatColumns columns, std::span<const uint32_t> rows) {
  requireIndices(rows, eventCount(columns));
  return missingHashes(columns, rows);
}

std::vector<double> checkedKnots(std::span<const float> positions, std::span<const uint8_t> labels,
                                 std::span<const double> weights, uint16_t knots) {
  require(labels.size() == positions.size() && weights.size() == positions.size(), "one of each an event");
  return weightAtKnots(positions, labels, weights, knots);
}

const Export exported[] = {{"sortDistributions", bind<checkedSort>},
                           {"missingHashes", bind<checkedHashes>},
                           {"weightAtKnots", bind<checkedKnots>}};

}  // namespace
}  // namespace separatrix
