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

// A width that is known here makes each copy one move. Zero stands for any other.
template <size_t kWidth>
void gather(const uint8_t* from, size_t stride, size_t width, size_t count, uint8_t* to) {
  const size_t size = kWidth ? kWidth : width;
  for (size_t row = 0; row < count; row++) std::memcpy(to + row * size, from + row * stride, size);
}

}  // namespace

void interleaveBytes(std::span<uint8_t> bytes, size_t width) {
  const std::vector<uint8_t> planes(bytes.begin(), bytes.end());
  const auto loop = width == 2 ? interleave<2> : width == 4 ? interleave<4> : interleave<8>;
  loop(planes.data(), bytes.data(), bytes.size() / width);
}

void gatherColumns(const uint8_t* rows, size_t count, size_t stride, std::span<const uint32_t> starts,
                   std::span<const std::span<uint8_t>> columns) {
  // A block of rows stays in the cache until every column has been taken from it.
  parallelBlocks(count, std::max<size_t>(64, (1 << 17) / stride), [&](size_t begin, size_t end) {
    for (size_t column = 0; column < columns.size(); column++) {
      const size_t width = columns[column].size() / count;
      const auto loop = width == 4 ? gather<4> : width == 8 ? gather<8> : gather<0>;
      if (width > 0)
        loop(rows + begin * stride + starts[column], stride, width, end - begin,
             &columns[column][begin * width]);
    }
  });
}

}  // namespace separatrix
