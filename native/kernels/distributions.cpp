#include "kernels/distributions.h"

#include <cmath>
#include <limits>

#include "kernels/blocks.h"
#include "kernels/sort.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

bool isFinite(float value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

}  // namespace

std::vector<uint32_t> sortDistributions(const FloatColumns& columns, std::span<const double> weights,
                                        const std::vector<std::span<float>>& values,
                                        const std::vector<std::span<double>>& shares) {
  std::vector<uint32_t> counts(columns.size());
  parallelFor(columns.size(), [&](size_t column) {
    std::vector<uint32_t> order(weights.size());
    argsort(columns[column], order);
    uint32_t count = 0;
    double total = 0;
    for (const uint32_t event : order) {
      if (!isFinite(columns[column][event])) continue;
      values[column][count] = columns[column][event];
      shares[column][count++] = total += std::abs(weights[event]);
    }
    for (double& share : shares[column].first(count)) share /= total;
    counts[column] = count;
  });
  return counts;
}

std::vector<double> missingHashes(const FloatColumns& columns, std::span<const uint32_t> rows) {
  std::vector<double> hashes(columns.size());
  parallelFor(columns.size(), [&](size_t column) {
    const float* values = columns[column].data();
    // A sum of the places' own hashes has no chain of steps to wait on.
    uint64_t sum = 0;
    for (uint32_t at = 0; at < rows.size(); at++)
      sum += uint64_t{mixHash(0, at) | 1} * !isFinite(values[rows[at]]);
    hashes[column] = static_cast<double>(sum);
  });
  return hashes;
}

std::vector<double> weightAtKnots(std::span<const float> positions, std::span<const uint8_t> labels,
                                  std::span<const double> weights, size_t knots) {
  const size_t width = knots + 2;
  const auto last = static_cast<float>(knots);
  const auto parts = byBlock(positions.size(), [&](size_t begin, size_t end) {
    std::vector<double> part(2 * width);
    for (size_t event = begin; event < end; event++) {
      const float position = positions[event] >= 0 && positions[event] < last ? positions[event] : last;
      const auto knot = static_cast<uint32_t>(position);
      const double beyond = position - static_cast<float>(knot);
      double* own = &part[(labels[event] ? width : 0) + knot];
      own[0] += weights[event] * (1 - beyond);
      own[1] += weights[event] * beyond;
    }
    return part;
  });
  std::vector<double> sums(2 * width);
  for (const auto& part : parts) {
    for (size_t i = 0; i < sums.size(); i++) sums[i] += part[i];
  }
  return sums;
}

}  // namespace separatrix
