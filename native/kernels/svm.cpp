#include "kernels/svm.h"

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

#include "kernels/distances.h"
#include "kernels/floats.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kEvents = Distances::kEvents;
constexpr size_t kMostStepsPerEvent = 20;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Floats gaussian(const float* squares, float gamma) {
  return powerOfTwo(larger(load(squares), broadcast(0)) * broadcast(-gamma * std::numbers::log2e_v<float>));
}

// e^x for x up to 0, to about 1e-11. Unlike std::exp, compilers vectorise it.
inline double exponential(double x) {
  const double power = std::max(x, -600.0) * std::numbers::log2e;
  // As in powerOfTwo, with 1.5 * 2^52.
  constexpr double kRounder = 6755399441055744.0 + 1023;
  const double whole = power + kRounder, r = (power - (whole - kRounder)) * std::numbers::ln2;
  const double tail = 1. / 120 + r * (1. / 720 + r * (1. / 5040 + r * (1. / 40320 + r * (1. / 362880))));
  const double series = 1 + r * (1 + r * (1. / 2 + r * (1. / 6 + r * (1. / 24 + r * tail))));
  return series * std::bit_cast<double>(std::bit_cast<uint64_t>(whole) << 52);
}

// [point × width].
Scratch gaussianMatrix(const WorkingSet& set, float gamma, size_t width) {
  const Distances distances(set.points, set.events.size());
  Scratch matrix(set.bounds.size() * width);
  parallelBlocks(width, kEvents, [&](size_t begin, size_t) {
    distances.toEvents(set.events, begin, [&](size_t first, size_t count, const float* squares) {
      for (size_t point = 0; point < count; point++) {
        float* row = matrix.data() + (first + point) * width + begin;
        for (size_t i = 0; i < kEvents; i += kLanes)
          store(row + i, gaussian(squares + point * kEvents + i, gamma));
      }
    });
  });
  return matrix;
}

}  // namespace

void addGaussians(std::span<const float> points, std::span<const float> coefficients, float gamma,
                  const FloatColumns& events, std::span<double> sums) {
  const Distances distances(points, events.size());
  parallelBlocks(sums.size(), kEvents, [&](size_t begin, size_t end) {
    distances.toEvents(events, begin, [&](size_t first, size_t count, float* squares) {
      for (size_t i = 0; i < count * kEvents; i += kLanes) store(squares + i, gaussian(squares + i, gamma));
      alignas(64) float partial[kEvents];
      multiply({coefficients.data() + first, 0, 1}, squares, partial, 1, count, kEvents);
      for (size_t event = begin; event < end; event++) sums[event] += partial[event - begin];
    });
  });
}

void addGaussiansExactly(std::span<const float> points, std::span<const float> coefficients, double gamma,
                         const FloatColumns& events, std::span<double> sums) {
  const size_t features = events.size();
  parallelBlocks(sums.size(), kDoubleEvents, [&](size_t begin, size_t end) {
    const std::vector<double> block = packDoubles(events, begin);
    double totals[kDoubleEvents] = {};
    for (size_t point = 0; point < coefficients.size(); point++) {
      double squares[kDoubleEvents] = {};
      for (size_t feature = 0; feature < features; feature++) {
        const double own = points[point * features + feature],
                     *values = block.data() + feature * kDoubleEvents;
        for (size_t i = 0; i < kDoubleEvents; i++) squares[i] += (values[i] - own) * (values[i] - own);
      }
      for (size_t i = 0; i < kDoubleEvents; i++)
        totals[i] += coefficients[point] * exponential(-gamma * squares[i]);
    }
    for (size_t event = begin; event < end; event++) sums[event] += totals[event - begin];
  });
}

void solveWorkingSet(const WorkingSet& set, float gamma, double tolerance) {
  const size_t size = set.bounds.size(), width = blockCount(size, kEvents) * kEvents;
  const Scratch matrix = gaussianMatrix(set, gamma, width);
  double* residuals = set.residuals.data();
  const auto highest = [&](size_t i) { return std::max(set.bounds[i], 0.0); };
  const auto lowest = [&](size_t i) { return std::min(set.bounds[i], 0.0); };
  // 0 where a coefficient can move that way and infinity where it cannot, so that the scans need no branches.
  std::vector<double> cannotRise(size), cannotFall(size), merits(size);
  const auto mark = [&](size_t i) {
    cannotRise[i] = set.coefficients[i] < highest(i) ? 0 : kInfinity;
    cannotFall[i] = set.coefficients[i] > lowest(i) ? 0 : kInfinity;
  };
  const auto best = [&] { return std::max_element(merits.begin(), merits.end()) - merits.begin(); };
  for (size_t i = 0; i < size; i++) mark(i);

  for (size_t steps = 0; steps < kMostStepsPerEvent * size; steps++) {
    for (size_t i = 0; i < size; i++) merits[i] = residuals[i] - cannotRise[i];
    const size_t rising = best();
    const double top = merits[rising];
    const float* risingRow = matrix.data() + rising * width;
    const auto curvature = [&](size_t i) { return std::max(2.0 - 2.0 * risingRow[i], 1e-6); };
    for (size_t i = 0; i < size; i++) {
      const double gap = top - residuals[i] - cannotFall[i];
      merits[i] = gap > tolerance ? gap * gap / curvature(i) : 0;
    }
    const size_t falling = best();
    if (merits[falling] == 0) return;

    double &up = set.coefficients[rising], &down = set.coefficients[falling];
    const double roomUp = highest(rising) - up, roomDown = down - lowest(falling);
    const double step = std::min({(top - residuals[falling]) / curvature(falling), roomUp, roomDown});
    up = step == roomUp ? highest(rising) : up + step;
    down = step == roomDown ? lowest(falling) : down - step;
    mark(rising);
    mark(falling);
    const float* fallingRow = matrix.data() + falling * width;
    for (size_t i = 0; i < size; i++) residuals[i] -= step * (risingRow[i] - fallingRow[i]);
  }
}

}  // namespace separatrix
