#include "kernels/interleave.h"

#include <vector>

namespace separatrix {
namespace {

template <size_t kWidth>
void interleave(const uint8_t* __restrict planes, uint8_t* __restrict elements, size_t count) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < kWidth; byte++) elements[kWidth * i + byte] = planes[byte * count + i];
}

}  // namespace

void interleaveBytes(std::span<uint8_t> bytes, size_t width) {
  const std::vector<uint8_t> planes(bytes.begin(), bytes.end());
  const auto loop = width == 2 ? interleave<2> : width == 4 ? interleave<4> : interleave<8>;
  loop(planes.data(), bytes.data(), bytes.size() / width);
}

}  // namespace separatrix
