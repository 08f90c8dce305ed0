#include "kernels/trees/entries.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "kernels/threads.h"
#include "kernels/trees/hashing.h"
#include "kernels/trees/sieve.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kDrawBlock = 4096;

// The two halves of a Sums, low first. Apart, twice as many fit in a register.
struct Halves {
  int32_t curvature, gradient;
};
static_assert(std::endian::native == std::endian::little);

// Returns the total. An event counts as drawn unless its sums are 0, and so cannot change a split.
Sums roundBlock(const float* __restrict gradient, const float* __restrict curvature, uint32_t firstRow,
                uint32_t count, Scales scales, int32_t drawnBelow, uint32_t seed, Sums* __restrict sums,
                uint8_t* __restrict drawn) {
  alignas(64) Halves halves[kDrawBlock];
  Halves total{};
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t random = mixHash(seed, firstRow + i);
    // Both halves share the offset, so that equal sizes stay equal and a pure node is seen to be pure.
    const float offset = static_cast<float>(static_cast<int32_t>(random & 0xffff)) / 65536;
    const int32_t mask = -(static_cast<int32_t>(random >> 16) < drawnBelow);
    const int32_t g =
        mask & static_cast<int32_t>(gradient[i] * scales.gradient + std::copysign(offset, gradient[i]));
    const int32_t h = mask & static_cast<int32_t>(curvature[i] * scales.curvature + offset);
    halves[i] = {h, g};
    total.gradient += g, total.curvature += h;
    drawn[i] = (g | h) != 0;
  }
  std::memcpy(sums, halves, count * sizeof(Sums));
  return std::bit_cast<Sums>(total);
}

// Eight bins share one store, as the stores would otherwise set the pace. Rows and bins are sent for in good
// time.
void gatherBins(const uint8_t* bins, Entries entries, size_t count, uint8_t* gathered) {
  constexpr size_t kBinsAhead = 512, kRowsAhead = 2048;
  const uint32_t* const rows = entries.rows;
  size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    if (i + kRowsAhead < entries.count) {
      prefetch(rows + i + kRowsAhead);
      prefetch(bins + rows[i + kBinsAhead]), prefetch(bins + rows[i + kBinsAhead + 4]);
    }
    uint64_t eight = 0;
    for (size_t byte = 0; byte < 8; byte++) eight |= uint64_t{bins[rows[i + byte]]} << 8 * byte;
    std::memcpy(gathered + i, &eight, sizeof eight);
  }
  for (; i < count; i++) gathered[i] = bins[rows[i]];
}

}  // namespace

Gradients::Gradients(size_t count)
    : count(count), gradient(count), curvature(count), blockTotals_(blockCount(count, kBlock)) {}

void Gradients::noteBlock(size_t begin, size_t end) {
  blockTotals_[begin / kBlock] = {sumOfSizes(&gradient[begin], end - begin),
                                  sumOfSizes(&curvature[begin], end - begin)};
}

Totals Gradients::totals() const {
  Totals totals;
  for (const Totals part : blockTotals_) totals.gradient += part.gradient, totals.curvature += part.curvature;
  return totals;
}

Entries drawEntries(const Gradients& gradients, Scales scales, double share, uint32_t seed, Entries room,
                    Sums& total) {
  const int32_t drawnBelow = static_cast<int32_t>(std::ceil(share * 65536));
  struct alignas(128) {
    std::atomic<size_t> filled = 0;
    std::atomic<Sums> sum = 0;
  } shared;
  parallelBlocks(gradients.count, kDrawBlock, [&](size_t begin, size_t end) {
    const uint32_t first = static_cast<uint32_t>(begin), count = static_cast<uint32_t>(end - begin);
    alignas(64) uint8_t drawn[kDrawBlock];
    alignas(64) uint32_t rows[kDrawBlock + kSieveSlack];
    const Sums sum = roundBlock(&gradients.gradient[first], &gradients.curvature[first], first, count, scales,
                                drawnBelow, seed, room.sums + first, drawn);
    std::iota(rows, rows + count, first);
    const size_t kept = std::memchr(drawn, 0, count) ? sieve(rows, drawn, true, count, rows) : count;
    shared.sum += sum;
    std::copy_n(rows, kept, room.rows + shared.filled.fetch_add(kept));
  });
  total = shared.sum;
  return room.part(0, shared.filled);
}

void Partition::add(Entries entries, Comparison cut, const uint8_t* bins) {
  const size_t count = std::min(kStretch, entries.count);
  alignas(64) uint8_t goesHigh[kStretch];
  gatherBins(bins, entries, count, goesHigh);
  for (size_t i = 0; i < count; i++) goesHigh[i] = cut.goesHigh(goesHigh[i]);

  alignas(64) uint32_t low[kStretch + kSieveSlack], high[kStretch + kSieveSlack];
  const size_t lows = sieve(entries.rows, goesHigh, false, count, low);
  const size_t highs = sieve(entries.rows, goesHigh, true, count, high);
  const uint64_t before = counts_.fetch_add(uint64_t{highs} << 32 | lows);
  std::copy_n(low, lows, room_.rows + static_cast<uint32_t>(before));
  std::copy_n(high, highs, room_.rows + room_.count - (before >> 32) - highs);
}

}  // namespace separatrix
