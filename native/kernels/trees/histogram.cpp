#include "kernels/trees/histogram.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "kernels/simd.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

// An update takes a cycle, and this many cover a read from main memory.
constexpr size_t kUpdatesAhead = 1400;

// Adds the first `count` rows, and fetches ahead into the others. It is one loop with no lambda, as with so
// many widths GCC runs out of room for inlining.
template <size_t kWidth>
void addRows(const uint8_t* panel, RowSet rowSet, size_t count, PanelHistogram& histogram) {
  constexpr size_t kStride = panelStride(kWidth);
  constexpr size_t kPrefetchAhead = std::min(size_t{128}, kUpdatesAhead / kWidth);
  const auto [rows, all, pairs] = rowSet;
  for (size_t i = 0; i < count; i++) {
    if (i + kPrefetchAhead < all) {
      prefetch(panel + rows[i + kPrefetchAhead] * kStride);
      prefetch(pairs + rows[i + kPrefetchAhead]);
    }
    const uint8_t* const bins = panel + rows[i] * kStride;
    const GradientPair sums = pairs[rows[i]];
    // Two bins share a load, which leaves more of the processor's queue for reads from memory.
#pragma GCC unroll 16
    for (size_t byte = 0; byte + 1 < kWidth; byte += 2) {
      uint16_t two;
      std::memcpy(&two, bins + byte, sizeof two);
      histogram.cells[byte][two & 0xff] += sums;
      histogram.cells[byte + 1][two >> 8] += sums;
    }
    if constexpr (kWidth % 2 == 1) histogram.cells[kWidth - 1][bins[kWidth - 1]] += sums;
  }
}

void addSparseRows(const Panel& panel, RowSet rowSet, size_t count, PanelHistogram& histogram) {
  constexpr size_t kPrefetchAhead = 64;
  const Panel::Cells* const cells = panel.cells();
  const size_t width = panel.valueCounts.size();
  GradientPair* const allCells = histogram.cells[0];
  for (size_t i = 0; i < count; i++) {
    const uint32_t row = rowSet.rows[i], later = rowSet.rows[std::min(i + kPrefetchAhead, rowSet.count - 1)];
    prefetch(cells + later);
    prefetch(rowSet.sums + later);
    const GradientPair sums = rowSet.sums[row];
    if (cells[row][0] != Panel::kCrowded) {
      for (const uint16_t cell : cells[row]) allCells[cell] += sums;
    } else {
      const uint8_t* const bins = panel.bytes() + row * panelStride(width);
      for (size_t byte = 0; byte < width; byte++) histogram.cells[byte][bins[byte]] += sums;
    }
  }
}

void findCommonCells(const Panel& panel, PanelHistogram& histogram) {
  const auto totalOf = [&](size_t byte) {
    return std::accumulate(histogram.cells[byte], histogram.cells[byte] + panel.valueCounts[byte],
                           GradientPair{0});
  };
  const GradientPair total = totalOf(0);
  for (size_t byte = 1; byte < panel.valueCounts.size(); byte++) {
    GradientPair& common = histogram.cells[byte][panel.commonValues[byte]];
    common = 0;
    common = total - totalOf(byte);
  }
}

// Makes an unrolled loop for each width that a panel can have.
template <size_t... kLast>
constexpr auto loopsByWidth(std::index_sequence<kLast...>) {
  return std::array{&addRows<kLast + 1>...};
}

void clear(const Panel& panel, PanelHistogram& histogram) {
  for (size_t byte = 0; byte < panel.valueCounts.size(); byte++) {
    std::fill_n(histogram.cells[byte], panel.valueCounts[byte], 0);
  }
}

void merge(const Panel& panel, const PanelHistogram& partial, PanelHistogram& histogram) {
  for (size_t byte = 0; byte < panel.valueCounts.size(); byte++) {
    GradientPair* const cells = histogram.cells[byte];
    std::transform(cells, cells + panel.valueCounts[byte], partial.cells[byte], cells, std::plus());
  }
}

// Takes one feature's own histogram out of that of the byte which it shares.
void takeApart(const Panel::Feature& feature, std::span<const GradientPair> shared, GradientPair* own) {
  std::fill_n(own, feature.binCount, 0);
  for (auto cell = shared.begin(); cell != shared.end();) {
    for (int bin = 0; bin < feature.binCount; bin++, cell += feature.placeValue) {
      own[bin] = std::accumulate(cell, cell + feature.placeValue, own[bin]);
    }
  }
}

}  // namespace

size_t HistogramFill::reset(const Panel& panel, RowSet rowSet, PanelHistogram& histogram) {
  panel_ = &panel;
  rowSet_ = rowSet;
  histogram_ = &histogram;
  partials_.resize(rowSet.count > kChunk ? threadCount() : 0);
  firstThread_.store(-1, std::memory_order_relaxed);
  const size_t chunks = std::max(size_t{1}, blockCount(rowSet.count, kChunk));
  chunksLeft_.store(chunks, std::memory_order_relaxed);
  return chunks;
}

PanelHistogram& HistogramFill::ownHistogram() {
  const int thread = threadIndex();
  if (int none = -1; firstThread_ == none && firstThread_.compare_exchange_strong(none, thread)) {
    clear(*panel_, *histogram_);
  }
  if (firstThread_ == thread) return *histogram_;
  auto& partial = partials_[thread];
  if (!partial) {
    partial.reset(new PanelHistogram);
    clear(*panel_, *partial);
  }
  return *partial;
}

bool HistogramFill::add(size_t chunk) {
  static constexpr auto kLoops = loopsByWidth(std::make_index_sequence<kMaxPanelWidth>{});
  const RowSet rest = rowSet_.from(chunk * kChunk);
  const size_t count = std::min(kChunk, rest.count);
  if (panel_->cells()) {
    addSparseRows(*panel_, rest, count, ownHistogram());
  } else {
    kLoops[panel_->valueCounts.size() - 1](panel_->bytes(), rest, count, ownHistogram());
  }
  if (--chunksLeft_ > 0) return false;
  for (auto& partial : partials_) {
    if (partial) merge(*panel_, *std::exchange(partial, nullptr), *histogram_);
  }
  if (panel_->cells()) findCommonCells(*panel_, *histogram_);
  return true;
}

void finishHistograms(const Panel& panel, PanelHistogram& smaller, PanelHistogram* larger) {
  // From the last feature back, so that none overwrites a byte's histogram that another has yet to read.
  for (size_t index = panel.features.size(); index-- > 0;) {
    const Panel::Feature& feature = panel.features[index];
    const std::span<const GradientPair> ofByte(smaller.cells[feature.byte], panel.valueCounts[feature.byte]);
    const bool shared = panel.valueCounts[feature.byte] > feature.binCount;
    GradientPair own[kMaxBins];
    if (shared) takeApart(feature, ofByte, own);
    const GradientPair* const plain = shared ? own : ofByte.data();
    GradientPair* const running = smaller.cells[index];
    std::partial_sum(plain, plain + feature.binCount, running);
    if (!larger) continue;
    GradientPair* const remainder = larger->cells[index];
    std::transform(remainder, remainder + feature.binCount, running, remainder, std::minus());
  }
}

const uint8_t* everyBin() {
  static constexpr auto kBins = [] {
    std::array<uint8_t, kMaxBins> bins{};
    for (int bin = 0; bin < kMaxBins; bin++) bins[bin] = static_cast<uint8_t>(bin);
    return bins;
  }();
  return kBins.data();
}

GradientPair ColumnHistogram::addAndMark(const uint8_t* column, RowSet rowSet) {
  GradientPair added = 0;
  for (const uint32_t row : std::span(rowSet.rows, rowSet.count)) {
    const uint8_t bin = column[row];
    const GradientPair sums = rowSet.sums[row];
    cells_[bin] += sums;
    added += sums;
    mark(bin);
  }
  return added;
}

// Additions to one cell wait for each other, so the common bin is skipped, and found by subtraction.
void ColumnHistogram::addAroundCommonBin(const uint8_t* column, uint8_t commonBin, RowSet rowSet,
                                         GradientPair total) {
  constexpr size_t kBlock = 512;
  for (size_t first = 0; first < rowSet.count; first += kBlock) {
    uint32_t others[kBlock];
    size_t count = 0;
    for (const uint32_t row : std::span(rowSet.rows + first, std::min(kBlock, rowSet.count - first))) {
      others[count] = row;
      count += column[row] != commonBin;
    }
    total -= addAndMark(column, {others, count, rowSet.sums});
  }
  cells_[commonBin] = total;
  if (total != 0) mark(commonBin);
}

RunningSums ColumnHistogram::fill(const Dataset& dataset, uint32_t feature, RowSet rowSet,
                                  GradientPair total) {
  const uint8_t* const column = dataset.columns[feature];
  const int binCount = dataset.binCounts[feature];
  GradientPair sum = 0;
  if (const auto commonBin = dataset.commonBins[feature]) {
    addAroundCommonBin(column, *commonBin, rowSet, total);
  } else if (rowSet.count < static_cast<size_t>(binCount)) {
    addAndMark(column, rowSet);
  } else {
    for (const uint32_t row : std::span(rowSet.rows, rowSet.count)) cells_[column[row]] += rowSet.sums[row];
    for (int bin = 0; bin < binCount; bin++) running_[bin] = sum += std::exchange(cells_[bin], 0);
    return {running_, everyBin(), binCount};
  }
  occupied_[0] |= 0b11;
  int count = 0;
  for (int word = 0; word < kMaxBins / 64; word++) {
    for (uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1, count++) {
      const int bin = 64 * word + std::countr_zero(bits);
      bins_[count] = static_cast<uint8_t>(bin);
      running_[count] = sum += std::exchange(cells_[bin], 0);
    }
  }
  return {running_, bins_, count};
}

}  // namespace separatrix
