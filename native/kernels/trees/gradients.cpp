#include "kernels/trees/gradients.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "kernels/threads.h"
#include "kernels/trees/compact.h"
#include "kernels/trees/hashing.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kDrawBlock = 4096;

// These are the two halves of a GradientPair, low first. Apart, twice as many fit in a register.
struct Halves {
  int32_t hessian, gradient;
};
static_assert(std::endian::native == std::endian::little);

// Returns the total. An event counts as drawn unless its sums are 0, and so cannot change a split.
GradientPair roundBlock(const float* __restrict gradient, const float* __restrict hessian, uint32_t firstRow,
                        uint32_t count, Scales scales, int32_t drawnBelow, uint32_t seed,
                        GradientPair* __restrict sums, uint8_t* __restrict drawn) {
  alignas(64) Halves halves[kDrawBlock];
  Halves total{};
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t random = mixHash(seed, firstRow + i);
    // Both halves share the offset, so that equal sizes stay equal and a pure node is seen to be pure.
    const float offset = static_cast<float>(static_cast<int32_t>(random & 0xffff)) / 65536;
    const int32_t mask = -(static_cast<int32_t>(random >> 16) < drawnBelow);
    const int32_t g =
        mask & static_cast<int32_t>(gradient[i] * scales.gradient + std::copysign(offset, gradient[i]));
    const int32_t h = mask & static_cast<int32_t>(hessian[i] * scales.hessian + offset);
    halves[i] = {h, g};
    total.gradient += g, total.hessian += h;
    drawn[i] = (g | h) != 0;
  }
  std::memcpy(sums, halves, count * sizeof(GradientPair));
  return std::bit_cast<GradientPair>(total);
}

// Eight bins share one store, as the stores would otherwise set the pace. Rows and bins are sent for in good
// time.
void gatherBins(const uint8_t* bins, RowSet rowSet, size_t count, uint8_t* gathered) {
  constexpr size_t kBinsAhead = 512, kRowsAhead = 2048;
  const uint32_t* const rows = rowSet.rows;
  size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    if (i + kRowsAhead < rowSet.count) {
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
    : count(count), gradient(count), hessian(count), blockTotals_(blockCount(count, kBlock)) {}

void Gradients::noteBlock(size_t begin, size_t end) {
  blockTotals_[begin / kBlock] = {sumOfMagnitudes(&gradient[begin], end - begin),
                                  sumOfMagnitudes(&hessian[begin], end - begin)};
}

Totals Gradients::totals() const {
  Totals totals;
  for (const Totals part : blockTotals_) totals.gradient += part.gradient, totals.hessian += part.hessian;
  return totals;
}

RowSet subsampleRows(const Gradients& gradients, Scales scales, double share, uint32_t seed, RowSet room,
                     GradientPair& total) {
  const int32_t drawnBelow = static_cast<int32_t>(std::ceil(share * 65536));
  struct alignas(128) {
    std::atomic<size_t> filled = 0;
    std::atomic<GradientPair> sum = 0;
  } shared;
  parallelBlocks(gradients.count, kDrawBlock, [&](size_t begin, size_t end) {
    const uint32_t first = static_cast<uint32_t>(begin), count = static_cast<uint32_t>(end - begin);
    alignas(64) uint8_t drawn[kDrawBlock];
    alignas(64) uint32_t rows[kDrawBlock + kCompactSlack];
    const GradientPair sum = roundBlock(&gradients.gradient[first], &gradients.hessian[first], first, count,
                                        scales, drawnBelow, seed, room.sums + first, drawn);
    std::iota(rows, rows + count, first);
    const size_t kept = std::memchr(drawn, 0, count) ? compact(rows, drawn, true, count, rows) : count;
    shared.sum += sum;
    std::copy_n(rows, kept, room.rows + shared.filled.fetch_add(kept));
  });
  total = shared.sum;
  return room.part(0, shared.filled);
}

void Partition::add(RowSet rowSet, Comparison cut, const uint8_t* bins) {
  const size_t count = std::min(kChunk, rowSet.count);
  alignas(64) uint8_t goesRight[kChunk];
  gatherBins(bins, rowSet, count, goesRight);
  for (size_t i = 0; i < count; i++) goesRight[i] = cut.goesRight(goesRight[i]);

  alignas(64) uint32_t left[kChunk + kCompactSlack], right[kChunk + kCompactSlack];
  const size_t leftCount = compact(rowSet.rows, goesRight, false, count, left);
  const size_t rightCount = compact(rowSet.rows, goesRight, true, count, right);
  const uint64_t before = counts_.fetch_add(uint64_t{rightCount} << 32 | leftCount);
  std::copy_n(left, leftCount, room_.rows + static_cast<uint32_t>(before));
  std::copy_n(right, rightCount, room_.rows + room_.count - (before >> 32) - rightCount);
}

}  // namespace separatrix
