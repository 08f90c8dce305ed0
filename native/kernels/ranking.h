// These functions make the histograms of a feature by class, their bootstrap, and those of its shuffled
// copies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/separation.h"

namespace separatrix {

// A level of a histogram is this many doubles: for background and then signal, for positive and then negative
// weights, the sums of |w| and of w².
inline constexpr size_t kLevelSums = 8;
inline constexpr size_t kByteValues = 256;

struct WeightedEvents {
  std::span<const uint8_t> labels;
  std::span<const float> weights;
};

struct Bootstrap {
  Measure measure;
  size_t count;
  uint32_t seed;
};

// Gives, for each column and each value of its bytes, the level's sums and the number of events. Event i is
// at rows[i].
void sumByBin(const std::vector<std::span<const uint8_t>>& columns, std::span<const uint32_t> rows,
              WeightedEvents events, std::span<double> sums, std::span<uint32_t> counts);

// Gives the scores of each histogram's resamples. Equal histograms get equal scores.
void bootstrapScores(const std::vector<std::span<const double>>& histograms, Bootstrap bootstrap,
                     std::span<float> scores);

// Gives, for each seed and column, the median bootstrap score of a shuffle of the column. A column is given
// by the number of events in each of its levels, and by a key that makes its shuffles its own.
void probeScores(const std::vector<std::span<const uint32_t>>& levelCounts, std::span<const uint32_t> keys,
                 WeightedEvents events, std::span<const uint32_t> seeds, Bootstrap bootstrap,
                 std::span<float> medians);

}  // namespace separatrix
