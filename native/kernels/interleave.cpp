#include "kernels/interleave.h"

#include <cstring>
#include <vector>

#include "kernels/threads.h"

namespace separatrix {
namespace {

template <size_t kWidth>
void interleave(const uint8_t* __restrict planes, uint8_t* __restrict elements, size_t count) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < kWidth; byte++) elements[kWidth * i + byte] = planes[byte * count + i];
}

template <size_t kWidth>
void reverse(uint8_t* elements, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint8_t element[kWidth];
    for (size_t byte = 0; byte < kWidth; byte++) element[byte] = elements[kWidth * i + byte];
    for (size_t byte = 0; byte < kWidth; byte++) elements[kWidth * i + byte] = element[kWidth - 1 - byte];
  }
}

// A cache line is filled with each step, as single stores would take a cycle each.
template <class T>
void gather(const uint8_t* from, size_t stride, size_t, size_t count, uint8_t* to) {
  constexpr size_t kStep = 64 / sizeof(T);
  size_t row = 0;
  for (; row + kStep <= count; row += kStep) {
    T line[kStep];
    for (size_t at = 0; at < kStep; at++) std::memcpy(&line[at], from + (row + at) * stride, sizeof(T));
    std::memcpy(to + row * sizeof(T), line, sizeof line);
  }
  for (; row < count; row++) std::memcpy(to + row * sizeof(T), from + row * stride, sizeof(T));
}

void gatherAnyWidth(const uint8_t* from, size_t stride, size_t width, size_t count, uint8_t* to) {
  if (width == stride) return void(std::memmove(to, from, count * width));
  for (size_t row = 0; row < count; row++) std::memcpy(to + row * width, from + row * stride, width);
}

}  // namespace

void interleaveBytes(std::span<uint8_t> bytes, size_t width) {
  const std::vector<uint8_t> planes(bytes.begin(), bytes.end());
  const auto loop = width == 2 ? interleave<2> : width == 4 ? interleave<4> : interleave<8>;
  loop(planes.data(), bytes.data(), bytes.size() / width);
}

void reverseBytes(std::span<uint8_t> bytes, size_t width) {
  (width == 2 ? reverse<2> : width == 4 ? reverse<4> : reverse<8>)(bytes.data(), bytes.size() / width);
}

void gatherColumns(const uint8_t* rows, size_t count, size_t stride, std::span<const uint32_t> starts,
                   std::span<const std::span<uint8_t>> columns) {
  // A run of rows stays in the first-level cache until every column has been taken from it.
  const size_t runRows = std::max<size_t>(1, (1 << 14) / stride / 64) * 64;
  std::vector<size_t> widths;
  for (const auto column : columns) widths.push_back(column.size() / count);
  parallelBlocks(count, 8 * runRows, [&](size_t first, size_t end) {
    for (size_t begin = first; begin < end; begin += runRows) {
      for (size_t column = 0; column < columns.size(); column++) {
        const size_t width = widths[column];
        const auto loop = width == stride ? gatherAnyWidth
                          : width == 1    ? gather<uint8_t>
                          : width == 4    ? gather<uint32_t>
                          : width == 8    ? gather<uint64_t>
                                          : gatherAnyWidth;
        if (width > 0)
          loop(rows + begin * stride + starts[column], stride, width, std::min(runRows, end - begin),
               &columns[column][begin * width]);
      }
    }
  });
}

}  // namespace separatrix
