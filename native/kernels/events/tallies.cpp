#include "kernels/events/tallies.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/gather.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kBatch = 256;

// findCells(first, count, cells) places a batch of rows, in a loop that vectorises as the adding cannot.
template <class FindCells, class WeightAt>
std::vector<double> sumCells(size_t count, size_t cellCount, const FindCells& findCells,
                             const WeightAt& weightAt) {
  // Each block has its own cells, so it must have enough rows to be worth them.
  const size_t blockRows = std::max(kRowsPerTask, 16 * cellCount);
  std::vector<std::vector<double>> blocks(blockCount(count, blockRows));
  parallelBlocks(count, blockRows, [&](size_t begin, size_t end) {
    std::vector<double> sums(3 * cellCount);
    uint32_t cells[kBatch];
    for (size_t first = begin; first < end; first += kBatch) {
      const size_t size = std::min(kBatch, end - first);
      findCells(first, size, cells);
      for (size_t i = 0; i < size; i++) {
        const double weight = weightAt(first + i);
        double* cell = &sums[size_t{3} * cells[i]];
        cell[0] += 1;
        cell[1] += weight;
        cell[2] += weight * weight;
      }
    }
    blocks[begin / blockRows] = std::move(sums);
  });
  std::vector<double> total(3 * cellCount);
  for (const auto& sums : blocks)
    for (size_t i = 0; i < total.size(); i++) total[i] += sums[i];
  return total;
}

constexpr int32_t kInfinity = 0x7f800000;

// The minimum of some ordered values, how often it occurs, and the next above it.
struct Minimum {
  int32_t value = kInfinity, next = kInfinity;
  size_t count = 0;

  void merge(const Minimum& other) {
    if (other.value != value) next = std::min(next, std::max(value, other.value));
    next = std::min(next, other.next);
    count = (value <= other.value ? count : 0) + (other.value <= value ? other.count : 0);
    value = std::min(value, other.value);
  }
};

// Floats are compared as integers of the same order, since only integer minima vectorise. NaN is above
// infinity.
Minimum minimumOf(std::span<const float> values, float sign) {
  const auto keyOf = [sign](float value) {
    const int32_t bits = std::bit_cast<int32_t>(sign * value), size = bits & INT32_MAX;
    const int32_t negative = (bits & (size - kInfinity - 1)) >> 31;
    return (size ^ negative) - negative;
  };
  int32_t minimum = kInfinity;
  uint32_t count = 0, gap = UINT32_MAX;
  for (const float value : values) minimum = std::min(minimum, keyOf(value));
  for (const float value : values) {
    const int32_t key = keyOf(value);
    count += key == minimum;
    // The minimum itself wraps round to the top.
    gap = std::min(gap, static_cast<uint32_t>(key) - static_cast<uint32_t>(minimum) - 1);
  }
  return {minimum, static_cast<int32_t>(std::min<int64_t>(kInfinity, int64_t{minimum} + gap + 1)), count};
}

struct Extremes {
  Minimum low, high;
  size_t missing = 0, fractions = 0, atMinus999 = 0;
};

Extremes extremesOf(std::span<const float> values) {
  // From here up every float is whole, and below it adding this much rounds a fraction away.
  constexpr float kWhole = 1 << 23;
  uint32_t missing = 0, fractions = 0, atMinus999 = 0;
  for (const float value : values) {
    const float size = std::abs(value);
    missing += value != value;
    fractions += (size < kWhole) & (size + kWhole - kWhole != size);
    atMinus999 += value == -999;
  }
  return {minimumOf(values, 1), minimumOf(values, -1), missing, fractions, atMinus999};
}

}  // namespace

std::vector<double> tallyRows(const RowStates& states, std::span<const double> weights) {
  const uint32_t perGroup = 2 * (states.steps + 1), last = states.groupCount() * perGroup - 1;
  const auto findCells = [=](size_t first, size_t count, uint32_t* cells) {
    for (size_t i = 0, row = first; i < count; i++, row++)
      cells[i] = std::min(last, states.groupOf(row) * perGroup + 2 * states.reach[row] + states.test[row]);
  };
  return sumCells(weights.size(), last + 1, findCells, [=](size_t row) { return weights[row]; });
}

std::vector<double> fillHistogram(const std::vector<std::span<const float>>& columns,
                                  const std::vector<Axis>& axes, std::span<const uint32_t> rows,
                                  std::span<const double> weights, const RowClasses& classes) {
  const uint32_t lastGroup = classes.groupCount() - 1;
  size_t cellCount = classes.groupCount();
  for (const Axis& axis : axes) cellCount *= axis.bins + 1;
  const auto findCells = [&](size_t first, size_t count, uint32_t* cells) {
    const uint32_t* own = &rows[first];
    checkRows({own, count}, weights.size());
    for (size_t i = 0; i < count; i++) cells[i] = std::min(lastGroup, classes.groupOf(own[i]));
    for (size_t index = 0; index < axes.size(); index++) {
      const auto [low, perUnit, bins] = axes[index];
      float values[kBatch];
      for (size_t i = 0; i < count; i++) values[i] = columns[index][own[i]];
      for (size_t i = 0; i < count; i++) {
        const double position = (values[i] - low) * perUnit;
        const double bin = position == position ? std::min(std::max(position, 0.0), bins - 1.0) : bins;
        cells[i] = cells[i] * (bins + 1) + static_cast<int32_t>(bin);
      }
    }
  };
  return sumCells(rows.size(), cellCount, findCells, [=](size_t at) { return weights[rows[at]]; });
}

std::vector<double> findExtremes(std::span<const float> values) {
  std::vector<Extremes> blocks(blockCount(values.size(), kRowsPerTask));
  parallelBlocks(values.size(), kRowsPerTask, [&](size_t begin, size_t end) {
    blocks[begin / kRowsPerTask] = extremesOf(values.subspan(begin, end - begin));
  });
  Extremes all;
  for (const Extremes& block : blocks) {
    all.low.merge(block.low);
    all.high.merge(block.high);
    all.missing += block.missing;
    all.fractions += block.fractions;
    all.atMinus999 += block.atMinus999;
  }
  const auto value = [](int32_t key) -> double {
    return key < 0 ? -std::bit_cast<float>(-key) : std::bit_cast<float>(key);
  };
  const auto count = [](size_t rows) { return static_cast<double>(rows); };
  return {value(all.low.value),   count(all.low.count),  value(all.low.next),
          value(-all.high.value), count(all.high.count), value(-all.high.next),
          count(all.missing),     count(all.fractions),  count(all.atMinus999)};
}

std::vector<double> summarise(std::span<const double> values, std::span<const double> sentinels) {
  struct Summary {
    double count = 0, sum = 0, minimum = INFINITY, maximum = -INFINITY, sentinels = 0;
    void add(const Summary& other) {
      *this = {count + other.count, sum + other.sum, std::min(minimum, other.minimum),
               std::max(maximum, other.maximum), sentinels + other.sentinels};
    }
  };
  std::vector<Summary> blocks(blockCount(values.size(), kRowsPerTask));
  parallelBlocks(values.size(), kRowsPerTask, [&](size_t begin, size_t end) {
    const auto block = values.subspan(begin, end - begin);
    Summary own;
    for (const double value : block)
      if (std::isfinite(value)) own.add({1, value, value, value, 0});
    for (const double sentinel : sentinels) own.sentinels += std::count(block.begin(), block.end(), sentinel);
    blocks[begin / kRowsPerTask] = own;
  });
  Summary all;
  for (const Summary& block : blocks) all.add(block);
  return {all.count, all.sum, all.minimum, all.maximum, all.sentinels};
}

}  // namespace separatrix
