#include "kernels/ranking.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/poisson.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

using Level = std::array<double, kLevelSums>;

// An event takes 32 bits: its weight's magnitude, with the last two bits given over to its class and sign.
std::vector<uint32_t> packEvents(WeightedEvents events) {
  std::vector<uint32_t> packed(events.labels.size());
  for (size_t i = 0; i < packed.size(); i++) {
    const uint32_t bits = std::bit_cast<uint32_t>(events.weights[i]);
    packed[i] = (bits & 0x7ffffffc) | (events.labels[i] ? 2 : 0) | bits >> 31;
  }
  return packed;
}

inline void addEvent(double* level, uint32_t event) {
  const double weight = std::bit_cast<float>(event & ~3u);
  double* sums = level + 2 * (event & 3);
  sums[0] += weight;
  sums[1] += weight * weight;
}

class Resampler {
 public:
  Resampler(const CellResampler& deviates, Bootstrap bootstrap)
      : deviates_(deviates), bootstrap_(bootstrap) {}

  void score(std::span<const double> histogram, float* scores) {
    const size_t levels = histogram.size() / kLevelSums, count = bootstrap_.count;
    cells_.assign(2 * levels * count, 0);
    for (size_t cell = 0; cell < 4 * levels; cell++) {
      const double sum = histogram[2 * cell], squares = histogram[2 * cell + 1];
      // Every histogram draws alike, so that the luck of the resamples is the same for a feature and its
      // probes.
      if (sum > 0) {
        deviates_.add(&cells_[((cell >> 1 & 1) * levels + cell / 4) * count], cell & 1 ? -sum : sum, squares,
                      mixHash(bootstrap_.seed, static_cast<uint32_t>(cell)));
      }
    }
    for (float& cell : cells_) cell = std::max(cell, 0.0f);
    scoreHistograms(bootstrap_.measure, cells_.data(), &cells_[levels * count], levels, count, scores);
  }

 private:
  const CellResampler& deviates_;
  Bootstrap bootstrap_;
  std::vector<float> cells_;
};

// The events lie in a random order, as a ring. Cutting it into runs as long as a column's levels is a shuffle
// of that column, at the cost of a few running sums and not of a pass over the events.
class ShuffledEvents {
 public:
  ShuffledEvents(std::vector<uint32_t> events, Random random) : events_(std::move(events)) {
    for (size_t i = events_.size(); i > 1; i--) {
      std::swap(events_[i - 1], events_[random.below(static_cast<uint32_t>(i))]);
    }
    for (size_t i = 0; i < events_.size(); i++) {
      if (i % kStride == 0) checkpoints_.push_back(total_);
      addEvent(total_.data(), events_[i]);
    }
  }

  void cut(std::span<const uint32_t> levelCounts, size_t start, std::vector<double>& histogram) const {
    histogram.clear();
    Level before = sumsBefore(start);
    for (const uint32_t count : levelCounts) {
      const Level after = sumsBefore(start += count);
      for (size_t k = 0; k < kLevelSums; k++) histogram.push_back(after[k] - before[k]);
      before = after;
    }
  }

 private:
  static constexpr size_t kStride = 32;

  // `end` may be in the ring's second lap.
  Level sumsBefore(size_t end) const {
    const size_t laps = end / events_.size(), place = end % events_.size();
    Level sums = checkpoints_[place / kStride];
    for (size_t i = place - place % kStride; i < place; i++) addEvent(sums.data(), events_[i]);
    for (size_t k = 0; k < kLevelSums; k++) sums[k] += static_cast<double>(laps) * total_[k];
    return sums;
  }

  std::vector<uint32_t> events_;
  std::vector<Level> checkpoints_;
  Level total_{};
};

float median(std::vector<float>& values) {
  const auto middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

}  // namespace

void sumByBin(const std::vector<std::span<const uint8_t>>& columns, std::span<const uint32_t> rows,
              WeightedEvents events, std::span<double> sums, std::span<uint32_t> counts) {
  const auto packed = packEvents(events);
  parallelFor(columns.size(), [&](size_t column) {
    const uint8_t* bins = columns[column].data();
    double* levels = &sums[column * kByteValues * kLevelSums];
    uint32_t* inBin = &counts[column * kByteValues];
    for (size_t i = 0; i < rows.size(); i++) {
      const size_t bin = bins[rows[i]];
      addEvent(levels + bin * kLevelSums, packed[i]);
      inBin[bin]++;
    }
  });
}

void bootstrapScores(const std::vector<std::span<const double>>& histograms, Bootstrap bootstrap,
                     std::span<float> scores) {
  const CellResampler deviates(bootstrap.count, bootstrap.seed);
  parallelFor(histograms.size(), [&](size_t column) {
    Resampler(deviates, bootstrap).score(histograms[column], &scores[column * bootstrap.count]);
  });
}

void probeScores(const std::vector<std::span<const uint32_t>>& levelCounts, std::span<const uint32_t> keys,
                 WeightedEvents events, std::span<const uint32_t> seeds, Bootstrap bootstrap,
                 std::span<float> medians) {
  const CellResampler deviates(bootstrap.count, bootstrap.seed);
  const auto packed = packEvents(events);
  // A small ring has few distinct cuts, and all the columns that shared it would share its luck.
  const auto ringCount = static_cast<uint32_t>(std::clamp<size_t>(100'000 / packed.size(), 1, 32));
  parallelFor(seeds.size(), [&](size_t probe) {
    std::vector<ShuffledEvents> rings;
    for (uint32_t ring = 0; ring < ringCount; ring++) rings.emplace_back(packed, Random(seeds[probe] + ring));
    Resampler resampler(deviates, bootstrap);
    std::vector<double> histogram;
    std::vector<float> scores(bootstrap.count);
    for (size_t column = 0; column < levelCounts.size(); column++) {
      const ShuffledEvents& shuffled = rings[keys[column] % ringCount];
      shuffled.cut(levelCounts[column],
                   hashBelow(mixHash(seeds[probe], keys[column]), static_cast<uint32_t>(packed.size())),
                   histogram);
      resampler.score(histogram, scores.data());
      medians[probe * levelCounts.size() + column] = median(scores);
    }
  });
}

}  // namespace separatrix
