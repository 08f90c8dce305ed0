// Screens pairs of features for separation that neither has alone, from their 4 x 4 histograms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace separatrix {

// A trio is three features in one byte for each event: two bits for each, the first feature lowest.
struct PairData {
  std::vector<std::span<const uint8_t>> trios;
  // Background events come first. Each class's weights add up to its effective count.
  std::span<const float> weights;
  size_t backgroundCount;
};

// Pairs the features of one trio with each other and with those of every later trio. For each pair whose G
// statistic of interaction is above `minStatistic`, gives six numbers: the two features, that statistic, and
// the information gains of both together and of each alone.
std::vector<float> screenTrio(const PairData& events, size_t trio, double minStatistic);

}  // namespace separatrix
