#include "kernels/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/sort.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = 256;
constexpr float kLargest = std::numeric_limits<float>::max();
constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

inline bool isPresent(float value) { return std::abs(value) <= kLargest; }

// Calls visit(begin, values, count) for blocks of the rows. Rows ascend, so a block without gaps needs no
// copy.
template <class Visit>
void eachBlock(std::span<const float> column, std::span<const uint32_t> rows, const Visit& visit) {
  float gathered[kBlock];
  for (size_t begin = 0; begin < rows.size(); begin += kBlock) {
    const size_t count = std::min(kBlock, rows.size() - begin);
    const bool whole = rows[begin + count - 1] == rows[begin] + count - 1;
    for (size_t i = 0; !whole && i < count; i++) gathered[i] = column[rows[begin + i]];
    visit(begin, whole ? &column[rows[begin]] : gathered, count);
  }
}

}  // namespace

void describeColumns(const InputColumns& columns, std::span<const uint32_t> rows,
                     std::span<const float> weights, std::span<double> descriptions) {
  parallelFor(columns.size(), [&](size_t column) {
    // One accumulator for each place in a block lets the loops vectorise without reordering any sum.
    float finite[kBlock], minimum[kBlock], maximum[kBlock], weight[kBlock] = {};
    double sum[kBlock] = {};
    uint32_t missing[kBlock] = {};
    std::fill_n(minimum, kBlock, kLargest);
    std::fill_n(maximum, kBlock, -kLargest);
    eachBlock(columns[column], rows, [&](size_t begin, const float* values, size_t count) {
      // Multiplying by 0 turns an infinity into NaN, which no comparison lets through.
      for (size_t i = 0; i < count; i++) finite[i] = values[i] + 0 * values[i];
      for (size_t i = 0; i < count; i++) minimum[i] = std::min(minimum[i], finite[i]);
      for (size_t i = 0; i < count; i++) maximum[i] = std::max(maximum[i], finite[i]);
      for (size_t i = 0; i < count; i++) missing[i] += !isPresent(finite[i]);
      for (size_t i = 0; i < count; i++) {
        const float magnitude = std::abs(weights[begin + i]);
        weight[i] += isPresent(finite[i]) ? magnitude : 0.0f;
      }
      for (size_t i = 0; i < count; i++) finite[i] = isPresent(finite[i]) ? finite[i] : 0.0f;
      for (size_t i = 0; i < count; i++)
        sum[i] += static_cast<double>(std::abs(weights[begin + i])) * finite[i];
    });
    double total = 0, totalWeight = 0, totalMissing = 0;
    for (size_t i = 0; i < kBlock; i++) {
      total += sum[i];
      totalWeight += weight[i];
      totalMissing += missing[i];
    }
    double* description = &descriptions[4 * column];
    description[0] = *std::min_element(minimum, minimum + kBlock);
    description[1] = *std::max_element(maximum, maximum + kBlock);
    description[2] = totalWeight > 0 ? total / totalWeight : 0;
    description[3] = totalMissing;
  });
}

void centreColumns(const InputColumns& columns, std::span<const uint32_t> rows,
                   std::span<const double> centres, std::span<const double> scales,
                   const OutputColumns& centred) {
  parallelFor(columns.size(), [&](size_t column) {
    const double centre = centres[column], scale = scales[column];
    float* out = centred[column].data();
    eachBlock(columns[column], rows, [&](size_t begin, const float* values, size_t count) {
      for (size_t i = 0; i < count; i++) {
        const float scaled = static_cast<float>((values[i] - centre) * scale);
        out[begin + i] = isPresent(values[i]) ? scaled : 0.0f;
      }
    });
  });
}

void rankColumns(const InputColumns& columns, std::span<const uint32_t> rows, std::span<const float> weights,
                 const OutputColumns& ranks) {
  parallelFor(columns.size(), [&](size_t column) {
    // The values wait in the output, where each is read before its rank replaces it.
    const std::span<float> out = ranks[column];
    eachBlock(columns[column], rows, [&](size_t begin, const float* values, size_t count) {
      for (size_t i = 0; i < count; i++) out[begin + i] = isPresent(values[i]) ? values[i] : kMissing;
    });
    std::vector<uint32_t> order(rows.size());
    argsort(std::span<const float>(out), order);
    double below = 0;
    for (size_t first = 0, last = 0; first < order.size() && isPresent(out[order[first]]); first = last) {
      double tied = 0;
      for (const float value = out[order[first]]; last < order.size() && out[order[last]] == value; last++) {
        tied += weights[order[last]];
      }
      for (size_t i = first; i < last; i++) out[order[i]] = static_cast<float>(below + tied / 2);
      below += tied;
    }
  });
}

}  // namespace separatrix
