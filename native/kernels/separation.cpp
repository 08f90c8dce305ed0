#include "kernels/separation.h"

#include <algorithm>
#include <cmath>

#include "kernels/trees/elementary.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = 128;
// Keeps an empty level or class from dividing by zero.
constexpr float kTiny = 1e-30f;

inline float timesLog2(float x) { return x * logarithm(x) * (1 / kLn2); }

// term(b, s, below) is one level's part of the score, from each class's share and the background's below it.
template <class Term>
void sumLevels(const float* background, const float* signal, size_t levels, size_t count, float* scores,
               const Term& term) {
  for (size_t first = 0; first < count; first += kBlock) {
    const size_t width = std::min(kBlock, count - first);
    float perBackground[kBlock] = {}, perSignal[kBlock] = {}, below[kBlock] = {}, sums[kBlock] = {};
    for (size_t at = first; at < levels * count; at += count) {
      for (size_t i = 0; i < width; i++) {
        perBackground[i] += background[at + i];
        perSignal[i] += signal[at + i];
      }
    }
    for (size_t i = 0; i < width; i++) {
      perBackground[i] = 1 / (perBackground[i] + kTiny);
      perSignal[i] = 1 / (perSignal[i] + kTiny);
    }
    for (size_t at = first; at < levels * count; at += count) {
      for (size_t i = 0; i < width; i++) {
        const float b = background[at + i] * perBackground[i], s = signal[at + i] * perSignal[i];
        sums[i] += term(b, s, below[i]);
        below[i] += b;
      }
    }
    // A resample that has lost a whole class separates nothing.
    for (size_t i = 0; i < width; i++) {
      const float score = std::abs(sums[i]);
      scores[first + i] = std::max(perBackground[i], perSignal[i]) < 0.5f / kTiny ? score : 0;
    }
  }
}

}  // namespace

void scoreHistograms(Measure measure, const float* background, const float* signal, size_t levels,
                     size_t count, float* scores) {
  const auto sum = [&](const auto& term) { sumLevels(background, signal, levels, count, scores, term); };
  const auto separation = [](float b, float s, float) { return (s - b) * (s - b) / (2 * (s + b) + kTiny); };
  switch (measure) {
    case Measure::kGain:
      return sum([](float b, float s, float) {
        const float asymmetry = (s - b) / (s + b + kTiny);
        return (s + b) / 4 * (timesLog2(1 + asymmetry) + timesLog2(1 - asymmetry));
      });
    case Measure::kGini:
      return sum([&](float b, float s, float) { return separation(b, s, 0) / 2; });
    case Measure::kSeparation:
      return sum(separation);
    case Measure::kAuc:
      sum([](float b, float s, float below) { return s * (below + b / 2 - 0.5f); });
      for (size_t i = 0; i < count; i++) scores[i] += 0.5f;
  }
}

}  // namespace separatrix
