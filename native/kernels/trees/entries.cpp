#include "kernels/trees/entries.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/simd.h"
#include "kernels/threads.h"
#include "kernels/trees/hashing.h"
#include "kernels/trees/summing.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#endif

namespace separatrix {
namespace {

constexpr size_t kTaskSize = 4096;
constexpr size_t kBlock = 1024;
constexpr size_t kGroup = 128, kAhead = 256;

// Writes the entries whose sums are not 0, and so can change a split.
void keepNonZero(uint32_t firstRow, size_t count, Entries to) {
  if (to.count == count) return std::iota(to.rows, to.rows + count, firstRow);
  for (uint32_t row = firstRow, kept = 0; kept < to.count; row++) {
    to.rows[kept] = row;
    kept += to.sums[row] != 0;
  }
}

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
      Sums* const rounded = room.sums + first;
      Sums blockSum = 0;
      size_t kept = 0;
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
        kept += rounded[i] != 0;
      }
      const size_t start = filled.fetch_add(kept);
      keepNonZero(firstRow, count, room.part(start, start + kept));
      sum += blockSum;
    }
  });
  total = sum;
  return room.part(0, filled);
}

void Partition::add(Entries entries, Cut cut, const uint8_t* bins) {
  uint8_t goesHigh[kStretch];
  // Memory sets the pace here, so each group of entries sends for the bins of a later one.
  for (size_t first = 0; first < entries.count; first += kGroup) {
    const size_t last = std::min(entries.count, first + kGroup);
    for (size_t i = first + kAhead; i < std::min(entries.count, last + kAhead); i += 4)
      prefetch(bins + entries.rows[i]);
    for (size_t i = first; i < last; i++) goesHigh[i] = bins[entries.rows[i]];
  }
  for (size_t i = 0; i < entries.count; i++) goesHigh[i] = cut.goesHigh(goesHigh[i]);

  uint32_t low[kStretch], high[kStretch];
  size_t i = 0, highs = 0;
#if defined(__AVX512F__)
  for (; i + 16 <= entries.count; i += 16) {
    const __m128i flags = _mm_loadu_epi8(goesHigh + i);
    const __mmask16 lanes = _mm_test_epi8_mask(flags, flags);
    const __m512i rows = _mm512_loadu_si512(entries.rows + i);
    _mm512_storeu_si512(low + i - highs, _mm512_mask_compress_epi32(rows, _knot_mask16(lanes), rows));
    _mm512_storeu_si512(high + highs, _mm512_mask_compress_epi32(rows, lanes, rows));
    highs += std::popcount(lanes);
  }
#endif
  // Each row is written to both sides, and only one of them advances: there is no branch to guess.
  for (; i < entries.count; i++) {
    low[i - highs] = high[highs] = entries.rows[i];
    highs += goesHigh[i];
  }
  const size_t lows = entries.count - highs;
  std::copy_n(low, lows, room_.rows + lowCount_.fetch_add(lows));
  std::copy_n(high, highs, room_.rows + room_.count - highCount_.fetch_add(highs) - highs);
}

}  // namespace separatrix
