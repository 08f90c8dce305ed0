// Threaded sums over events. Blocks are fixed and added in order, so no result depends on the threads.
#pragma once

#include <numeric>
#include <vector>

#include "kernels/threads.h"

namespace separatrix {

// Small enough to share a modest sample among many cores, and large enough to be worth handing over.
inline constexpr size_t kBlockOfEvents = 1 << 13;

// Collects what measure(begin, end) gives for each block.
template <class Measure>
auto byBlock(size_t count, const Measure& measure) {
  std::vector<decltype(measure(count, count))> results(blockCount(count, kBlockOfEvents));
  parallelBlocks(count, kBlockOfEvents,
                 [&](size_t begin, size_t end) { results[begin / kBlockOfEvents] = measure(begin, end); });
  return results;
}

template <class Measure>
double sumOverBlocks(size_t count, const Measure& measure) {
  const std::vector<double> terms = byBlock(count, measure);
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

}  // namespace separatrix
