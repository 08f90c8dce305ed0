#include "kernels/sort.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = 1 << 16;
constexpr int kDigitBits = 11;
constexpr uint32_t kDigits = 1 << kDigitBits;

// Gives an integer that sorts as the value does.
uint32_t keyOf(float value) {
  const float unsignedZero = value + 0.0f;
  uint32_t bits;
  std::memcpy(&bits, &unsignedZero, sizeof bits);
  return value != value ? ~0u : bits ^ (bits >> 31 ? ~0u : 1u << 31);
}

uint32_t keyOf(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return keyOf(static_cast<float>(std::clamp(value, -kLargest, kLargest)));
}

uint32_t keyOf(uint32_t value) { return value; }

// Makes one stable counting pass. Each block counts its own digits, and so knows where to write them.
void sortByDigit(const uint64_t* from, uint64_t* to, size_t count, int shift) {
  std::vector<std::array<uint32_t, kDigits>> next(blockCount(count, kBlock));
  parallelBlocks(count, kBlock, [&](size_t begin, size_t end) {
    auto& counts = next[begin / kBlock];
    for (size_t i = begin; i < end; i++) counts[from[i] >> shift & (kDigits - 1)]++;
  });
  uint32_t start = 0;
  for (uint32_t digit = 0; digit < kDigits; digit++) {
    for (auto& block : next) start += std::exchange(block[digit], start);
  }
  parallelBlocks(count, kBlock, [&](size_t begin, size_t end) {
    auto& places = next[begin / kBlock];
    for (size_t i = begin; i < end; i++) to[places[from[i] >> shift & (kDigits - 1)]++] = from[i];
  });
}

// Returns key << 32 | position for each value, sorted.
template <class Value>
std::unique_ptr<uint64_t[]> sortByKey(std::span<const Value> values, std::span<uint32_t> order) {
  const size_t count = values.size();
  std::unique_ptr<uint64_t[]> items(new uint64_t[count]), spare(new uint64_t[count]);
  parallelBlocks(count, kBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) items[i] = uint64_t{keyOf(values[i])} << 32 | i;
  });
  for (int shift = 32; shift < 64; shift += kDigitBits) {
    sortByDigit(items.get(), spare.get(), count, shift);
    std::swap(items, spare);
  }
  parallelBlocks(count, kBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) order[i] = static_cast<uint32_t>(items[i]);
  });
  return items;
}

}  // namespace

void argsort(std::span<const float> values, std::span<uint32_t> order) { sortByKey(values, order); }

void argsort(std::span<const uint32_t> values, std::span<uint32_t> order) { sortByKey(values, order); }

// Sorting as floats takes half the passes, and leaves only the short runs that round alike to put right.
void argsort(std::span<const double> values, std::span<uint32_t> order) {
  const auto items = sortByKey(values, order);
  const auto tiesWithPrevious = [&](size_t i) { return i > 0 && items[i] >> 32 == items[i - 1] >> 32; };
  const auto before = [&](uint32_t a, uint32_t b) {
    return values[a] < values[b] || (!(values[b] < values[a]) && a < b);
  };
  parallelBlocks(values.size(), kBlock, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first++) {
      if (tiesWithPrevious(first)) continue;
      size_t last = first + 1;
      while (last < values.size() && tiesWithPrevious(last)) last++;
      const auto run = order.subspan(first, last - first);
      if (!std::is_sorted(run.begin(), run.end(), before)) std::sort(run.begin(), run.end(), before);
    }
  });
}

}  // namespace separatrix
