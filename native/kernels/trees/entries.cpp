#include "kernels/trees/entries.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kTaskSize = 4096;
constexpr size_t kBlock = 1024;

struct Block {
  uint32_t rows[kBlock];
  Sums sums[kBlock];
  size_t count = 0;

  void copyTo(Entries room, size_t start) const {
    std::copy_n(rows, count, room.rows + start);
    std::copy_n(sums, count, room.sums + start);
  }
};

}  // namespace

Totals totalsOf(Gradients gradients) {
  const size_t count = gradients.gradient.size();
  std::vector<Totals> parts(blockCount(count, kTaskSize));
  parallelBlocks(count, kTaskSize, [&](size_t begin, size_t end) {
    parts[begin / kTaskSize] = {sumOfSizes(&gradients.gradient[begin], end - begin),
                                sumOfSizes(&gradients.curvature[begin], end - begin)};
  });
  Totals totals;
  for (const Totals part : parts) totals.gradient += part.gradient, totals.curvature += part.curvature;
  return totals;
}

Entries drawEntries(Gradients gradients, Scales scales, double share, uint32_t seed, Entries room,
                    Sums& total) {
  const uint32_t drawnBelow = static_cast<uint32_t>(std::ceil(share * 65536));
  std::atomic<size_t> filled = 0;
  std::atomic<Sums> sum = 0;
  parallelBlocks(gradients.gradient.size(), kTaskSize, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += kBlock) {
      const uint32_t count = static_cast<uint32_t>(std::min(kBlock, end - first));
      const uint32_t firstRow = static_cast<uint32_t>(first);
      const float* const gradient = &gradients.gradient[first];
      const float* const curvature = &gradients.curvature[first];
      Sums rounded[kBlock], blockSum = 0;
      for (size_t i = 0; i < count; i++) {
        const uint32_t random = mixHash(seed, firstRow + static_cast<uint32_t>(i));
        // Both halves share the offset, so that equal sizes stay equal and a pure node is seen to be pure.
        const float offset = static_cast<float>(static_cast<int32_t>(random & 0xffff)) / 65536;
        const int32_t high =
            static_cast<int32_t>(gradient[i] * scales.gradient + std::copysign(offset, gradient[i]));
        const int32_t low = static_cast<int32_t>(curvature[i] * scales.curvature + offset);
        const Sums both = Sums{high} << 32 | static_cast<uint32_t>(low);
        rounded[i] = random >> 16 < drawnBelow ? both : 0;
        blockSum += rounded[i];
      }
      Block drawn;
      size_t kept = 0;
      for (uint32_t i = 0; i < count; i++) {
        drawn.rows[kept] = firstRow + i;
        drawn.sums[kept] = rounded[i];
        kept += rounded[i] != 0;
      }
      drawn.count = kept;
      drawn.copyTo(room, filled.fetch_add(kept));
      sum += blockSum;
    }
  });
  total = sum;
  return room.part(0, filled);
}

void Partition::add(Entries entries, Cut cut, const uint8_t* bins) {
  for (size_t first = 0; first < entries.count; first += kBlock) {
    const Entries block = entries.part(first, std::min(entries.count, first + kBlock));
    // Each entry is written to both sides, and only one of them advances: there is no branch to guess.
    Block low, high;
    size_t highs = 0;
    for (size_t i = 0; i < block.count; i++) {
      const uint32_t row = block.rows[i];
      low.rows[i - highs] = high.rows[highs] = row;
      low.sums[i - highs] = high.sums[highs] = block.sums[i];
      highs += cut.goesHigh(bins[row]);
    }
    low.count = block.count - highs;
    high.count = highs;
    low.copyTo(room_, lowCount_.fetch_add(low.count));
    high.copyTo(room_, room_.count - highCount_.fetch_add(highs) - highs);
  }
}

}  // namespace separatrix
