#include "kernels/elementwise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "kernels/blocks.h"

namespace separatrix {
namespace {

template <class Change>
void changeEach(std::span<float> values, const Change& change) {
  parallelBlocks(values.size(), kBlockOfEvents, [&](size_t begin, size_t end) {
    std::transform(values.data() + begin, values.data() + end, values.data() + begin, change);
  });
}

}  // namespace

void fillMissing(std::span<float> values, float fill) {
  changeEach(values, [=](float value) {
    return std::abs(value) <= std::numeric_limits<float>::max() ? value : fill;
  });
}

void markFinite(std::span<float> values, float mark) {
  changeEach(values, [=](float value) {
    return std::abs(value) <= std::numeric_limits<float>::max() ? mark : 1 - mark;
  });
}

void square(std::span<float> values) {
  changeEach(values, [](float value) { return value * value; });
}

void standardise(std::span<float> values, double mean, double factor, double limit) {
  changeEach(values, [=](float value) {
    return static_cast<float>(std::clamp((value - mean) * factor, -limit, limit));
  });
}

void interpolate(std::span<float> values, std::span<const double> x, std::span<const double> y) {
  // Padded to a power of two, every search takes the same steps, and several run side by side without
  // branches.
  constexpr size_t kSideBySide = 8;
  std::vector<double> knots(x.begin(), x.end()), slopes(x.size());
  knots.resize(std::bit_ceil(x.size()), std::numeric_limits<double>::infinity());
  for (size_t i = 0; i + 1 < x.size(); i++) slopes[i] = (y[i + 1] - y[i]) / (x[i + 1] - x[i]);

  parallelBlocks(values.size(), kBlockOfEvents / 8, [&](size_t first, size_t last) {
    for (size_t begin = first; begin < last; begin += kSideBySide) {
      const size_t count = std::min(kSideBySide, last - begin);
      double held[kSideBySide] = {};
      size_t below[kSideBySide] = {};
      for (size_t i = 0; i < count; i++) held[i] = std::clamp<double>(values[begin + i], x.front(), x.back());
      for (size_t step = knots.size() / 2; step > 0; step /= 2) {
        for (size_t i = 0; i < kSideBySide; i++) below[i] += step * (knots[below[i] + step] <= held[i]);
      }
      for (size_t i = 0; i < count; i++) {
        values[begin + i] = static_cast<float>(y[below[i]] + (held[i] - x[below[i]]) * slopes[below[i]]);
      }
    }
  });
}

}  // namespace separatrix
