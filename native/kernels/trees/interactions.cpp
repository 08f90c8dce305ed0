#include "kernels/trees/interactions.h"

#include <algorithm>

namespace separatrix {
namespace {

constexpr float kLeastEvenShare = 0.4f;

// Whether any cut is even.
bool compareNodes(std::span<const GradientPair* const> nodes, int binCount, float l2, bool missingGoesLeft,
                  float* __restrict found) {
  alignas(64) float gains[kMaxBins] = {}, excesses[kMaxBins] = {}, variances[kMaxBins] = {},
                    lefts[kMaxBins] = {};
  float hessians = 0;
  for (const GradientPair* const sums : nodes) {
    const GradientPair total = sums[binCount - 1], moved = missingGoesLeft ? 0 : sums[0];
    const float totalG = static_cast<float>(gradientOf(total)), totalH = static_cast<float>(hessianOf(total));
    const float perHessian = 1 / totalH;
    hessians += totalH;
    for (int bin = 0; bin < binCount; bin++) {
      const auto left = static_cast<uint64_t>(sums[bin] - moved);
      const auto g = static_cast<int32_t>(left >> 32), h = static_cast<int32_t>(left);
      const float share = static_cast<float>(h) * perHessian, excess = static_cast<float>(g) - share * totalG;
      const float variance = share * (totalH - static_cast<float>(h));
      gains[bin] += excess * excess / (variance + l2);
      excesses[bin] += excess, variances[bin] += variance, lefts[bin] += static_cast<float>(h);
    }
  }
  const float perHessian = 1 / hessians;
  for (int bin = 0; bin < binCount; bin++) {
    const float mainEffect = excesses[bin] * excesses[bin] / (variances[bin] + l2);
    found[bin] = (gains[bin] - 2 * mainEffect) * perHessian;
  }
  return std::any_of(lefts, lefts + binCount, [hessians](float left) {
    return std::min(left, hessians - left) >= kLeastEvenShare * hessians;
  });
}

}  // namespace

void findInteractions(std::span<const GradientPair* const> nodes, int binCount, float l2,
                      Interactions& found) {
  found.hasEvenCut = compareNodes(nodes, binCount, l2, true, found.withMissingLeft);
  if (std::any_of(nodes.begin(), nodes.end(), [](const GradientPair* sums) { return sums[0] != 0; })) {
    found.hasEvenCut |= compareNodes(nodes, binCount, l2, false, found.withMissingRight);
  }
}

}  // namespace separatrix
