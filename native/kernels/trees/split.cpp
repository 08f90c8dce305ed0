#include "kernels/trees/split.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/trees/elementary.h"
#include "kernels/trees/hashing.h"

namespace separatrix {
namespace {

// Scans run over whole vectors, and mask what lies past their end.
constexpr int kScanStep = 16;

// The gain up to a constant, in a form that takes one division and in which nothing large cancels.
struct NewtonMerit {
  float l2;

  float operator()(float lowG, float lowH, float highG, float highH) const {
    const float imbalance = lowG * (highH + l2) - highG * (lowH + l2);
    return imbalance * imbalance / ((lowH + l2) * (highH + l2));
  }
};

// Each side's divergence from the parent's purity.
struct EntropyMerit {
  float parentBalance;

  float operator()(float lowG, float lowH, float highG, float highH) const {
    const float gain = (divergence(lowG, lowH) + divergence(highG, highH)) / 2;
    return gain > 0 ? gain : 0;
  }

  float divergence(float g, float h) const {
    return (h + g) * logarithm((h + g) / (h * (1 + parentBalance))) +
           (h - g) * logarithm((h - g) / (h * (1 - parentBalance)));
  }
};

// Gives the merit of cutting after each bin, with `moved` taken from the low side, and returns the highest.
template <class Merit>
int32_t scan(Merit merit, RunningSums running, Sums moved, Sums total, int32_t leastCurvature,
             int32_t* __restrict merits) {
  const int32_t totalG = gradientOf(total), totalH = curvatureOf(total);
  const int32_t movedG = gradientOf(moved), movedH = curvatureOf(moved);
  const int steps = (running.count + kScanStep - 1) / kScanStep;
  const uint32_t cutCount = running.count - 2;
  int32_t highest = 0;
  for (int i = 0; i < steps * kScanStep; i++) {
    const uint64_t sums = running.sums[i];
    const uint32_t g = static_cast<uint32_t>(sums >> 32) - movedG, h = static_cast<uint32_t>(sums) - movedH;
    const int32_t lowG = g, lowH = h, highG = totalG - g, highH = totalH - h;
    const float value = merit(static_cast<float>(lowG), static_cast<float>(lowH), static_cast<float>(highG),
                              static_cast<float>(highH));
    const bool allowed =
        (std::min(lowH, highH) >= leastCurvature) & (static_cast<uint32_t>(i - 1) < cutCount);
    merits[i] = std::bit_cast<int32_t>(value) & -static_cast<int32_t>(allowed);
    highest = std::max(highest, merits[i]);
  }
  return highest;
}

// Sums of weights and their squares, on a grid fine enough to be exact, so that their order does not matter.
struct Size {
  double sum = 0, squares = 0;

  Size operator+(Size other) const { return {sum + other.sum, squares + other.squares}; }
  Size operator-(Size other) const { return {sum - other.sum, squares - other.squares}; }
  bool reaches(double events) const { return sum > 0 && sum * sum >= events * squares * (1 - 1e-6); }
};

// Clears the merits of cuts that leave too few effective events on a side. Histograms do not hold the squared
// weights, so this takes a pass over the events, but only for a feature that would otherwise lead.
int32_t dropSmallLeaves(const Table& table, Entries entries, uint32_t feature, RunningSums running,
                        bool missingGoesLow, double leastEvents, int32_t* merits) {
  float largest = 0;
  for (size_t i = 0; i < entries.count; i++)
    largest = std::max(largest, std::abs(table.weights[entries.rows[i]]));
  const double grid = std::ldexp(1.0, 52 - static_cast<int>(std::bit_width(entries.count)));
  const auto onGrid = [grid](double value) {
    return static_cast<double>(static_cast<int64_t>(value * grid)) / grid;
  };
  Size sizes[kMostBins];
  for (size_t i = 0; i < entries.count; i++) {
    const uint32_t row = entries.rows[i];
    const double weight = table.weights[row] / static_cast<double>(largest);
    Size& size = sizes[table.columns[feature][row]];
    size = size + Size{onGrid(weight), onGrid(weight * weight)};
  }
  for (int bin = 1; bin < kMostBins; bin++) sizes[bin] = sizes[bin] + sizes[bin - 1];
  int32_t highest = 0;
  for (int i = 0; i < running.count; i++) {
    const Size low = sizes[running.bins[i]] - (missingGoesLow ? Size{} : sizes[0]);
    if (!low.reaches(leastEvents) || !(sizes[kMostBins - 1] - low).reaches(leastEvents)) merits[i] = 0;
    highest = std::max(highest, merits[i]);
  }
  return highest;
}

// Cuts half way across the bins that are empty in this node, unless only missing events are to go low.
uint8_t middleOfGap(RunningSums running, int position) {
  if (running.sums[position] == running.sums[0]) return running.bins[position];
  int next = position + 1;
  while (next + 1 < running.count && running.sums[next] == running.sums[position]) next++;
  return static_cast<uint8_t>((running.bins[position] + running.bins[next] - 1) / 2);
}

}  // namespace

void improveSplit(const Table& table, const SplitRules& rules, const NodeEvents& node, uint32_t feature,
                  RunningSums running, Split& best) {
  for (const bool missingGoesLow : {true, false}) {
    const Sums moved = missingGoesLow ? 0 : running.sums[0];
    if (!missingGoesLow && moved == 0) return;

    alignas(64) int32_t merits[kMostBins];
    Split split;
    split.tieBreak = mixHash(node.seed, feature);
    if (rules.criterion == Criterion::kEntropy) {
      const float balance =
          static_cast<float>(gradientOf(node.total)) / static_cast<float>(curvatureOf(node.total));
      const EntropyMerit merit{std::clamp(balance, -0.9999999f, 0.9999999f)};
      split.merit = scan(merit, running, moved, node.total, rules.leastCurvature, merits);
    } else {
      split.merit = scan(NewtonMerit{rules.l2}, running, moved, node.total, rules.leastCurvature, merits);
    }
    if (split.beats(best) && rules.leastEvents > 1) {
      split.merit =
          dropSmallLeaves(table, node.entries, feature, running, missingGoesLow, rules.leastEvents, merits);
    }
    if (!split.beats(best)) continue;

    const int position = static_cast<int>(std::find(merits, merits + running.count, split.merit) - merits);
    split.cut = {static_cast<int32_t>(feature), middleOfGap(running, position), missingGoesLow};
    split.low = running.sums[position] - moved;
    best = split;
  }
}

double gainOf(const SplitRules& rules, Sums total, const Split& split) {
  const double merit = std::bit_cast<float>(split.merit);
  if (rules.criterion == Criterion::kEntropy) return merit;
  const double g = gradientOf(total), h = curvatureOf(total), l2 = rules.l2;
  return (merit - g * g * l2 / (h + l2)) / (h + 2 * l2);
}

}  // namespace separatrix
