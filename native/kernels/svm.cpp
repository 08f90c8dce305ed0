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

constexpr size_t kEvents = kDistanceEvents;
constexpr size_t kMaxStepsPerEvent = 20;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Turns squared distances into Gaussians of them, in place.
void toGaussians(float* squares, size_t count, float gamma) {
  const Floats scale = broadcast(-gamma * std::numbers::log2e_v<float>);
  for (size_t i = 0; i < count; i += kLanes)
    store(squares + i, powerOfTwo(larger(load(squares + i), broadcast(0)) * scale));
}

// Written out by the pack, as a loop over the terms would keep the one over the events from being vectorised.
template <class... Higher>
double polynomial(double x, double lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return multiplyAdd(polynomial(x, higher...), x, lowest);
  }
}

// This does the same, to about 1e-11. Unlike std::exp, compilers vectorise it.
void toGaussians(double* squares, size_t count, double gamma) {
  for (size_t i = 0; i < count; i++) {
    const double exponent = std::max(-gamma * std::max(squares[i], 0.0), -600.0);
    // It rounds as in powerOfTwo, with 1.5 * 2^52.
    constexpr double kRounder = 6755399441055744.0 + 1023;
    const double whole = multiplyAdd(exponent, std::numbers::log2e, kRounder);
    const double rest = multiplyAdd(whole - kRounder, -std::numbers::ln2, exponent);
    const double series = polynomial(rest, 1., 1., 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040,
                                     1. / 40320, 1. / 362880);
    squares[i] = series * std::bit_cast<double>(std::bit_cast<uint64_t>(whole) << 52);
  }
}

// [point × width].
Scratch gaussianMatrix(const WorkingSet& set, float gamma, size_t width) {
  const Distances<float> distances(set.points, set.events.size());
  Scratch matrix(set.bounds.size() * width);
  parallelBlocks(width, kEvents, [&](size_t begin, size_t) {
    distances.measure(distances.pack(set.events, begin), [&](size_t first, size_t count, float* squares) {
      toGaussians(squares, count * kEvents, gamma);
      for (size_t point = 0; point < count; point++)
        std::copy_n(squares + point * kEvents, kEvents, matrix.data() + (first + point) * width + begin);
    });
  });
  return matrix;
}

template <class Value>
void addGaussiansIn(std::span<const float> points, std::span<const float> given, Value gamma,
                    const FloatColumns& events, std::span<double> sums) {
  const Distances<Value> distances(points, events.size());
  const std::vector<Value> coefficients(given.begin(), given.end());
  parallelBlocks(sums.size(), kEvents, [&](size_t begin, size_t end) {
    // Summed apart from `sums`, whose cache lines the next block's thread shares.
    double totals[kEvents] = {};
    distances.measure(distances.pack(events, begin), [&](size_t first, size_t count, Value* squares) {
      toGaussians(squares, count * kEvents, gamma);
      alignas(64) Value partial[kEvents];
      multiply({coefficients.data() + first, 0, 1}, squares, partial, 1, count, kEvents);
      for (size_t i = 0; i < kEvents; i++) totals[i] += partial[i];
    });
    for (size_t event = begin; event < end; event++) sums[event] += totals[event - begin];
  });
}

}  // namespace

void addGaussians(std::span<const float> points, std::span<const float> coefficients, float gamma,
                  const FloatColumns& events, std::span<double> sums) {
  addGaussiansIn(points, coefficients, gamma, events, sums);
}

void addGaussiansExactly(std::span<const float> points, std::span<const float> coefficients, double gamma,
                         const FloatColumns& events, std::span<double> sums) {
  addGaussiansIn(points, coefficients, gamma, events, sums);
}

void solveWorkingSet(const WorkingSet& set, float gamma, double tolerance) {
  const size_t size = set.bounds.size(), width = blockCount(size, kEvents) * kEvents;
  const Scratch matrix = gaussianMatrix(set, gamma, width);
  double* residuals = set.residuals.data();
  const auto highest = [&](size_t i) { return std::max(set.bounds[i], 0.0); };
  const auto lowest = [&](size_t i) { return std::min(set.bounds[i], 0.0); };
  // 0 where a coefficient can move that way and infinity where it cannot, so that the scans need no branches.
  std::vector<double> cannotRise(size), cannotFall(size), gains(size);
  const auto mark = [&](size_t i) {
    cannotRise[i] = set.coefficients[i] < highest(i) ? 0 : kInfinity;
    cannotFall[i] = set.coefficients[i] > lowest(i) ? 0 : kInfinity;
  };
  const auto best = [&] { return std::max_element(gains.begin(), gains.end()) - gains.begin(); };
  for (size_t i = 0; i < size; i++) mark(i);

  for (size_t steps = 0; steps < kMaxStepsPerEvent * size; steps++) {
    for (size_t i = 0; i < size; i++) gains[i] = residuals[i] - cannotRise[i];
    const size_t rising = best();
    const double top = gains[rising];
    const float* risingRow = matrix.data() + rising * width;
    const auto hessian = [&](size_t i) { return std::max(2.0 - 2.0 * risingRow[i], 1e-6); };
    for (size_t i = 0; i < size; i++) {
      const double gap = top - residuals[i] - cannotFall[i], open = gap > tolerance ? gap : 0;
      gains[i] = open * open / hessian(i);
    }
    const size_t falling = best();
    if (gains[falling] == 0) return;

    double &up = set.coefficients[rising], &down = set.coefficients[falling];
    const double roomUp = highest(rising) - up, roomDown = down - lowest(falling);
    const double step = std::min({(top - residuals[falling]) / hessian(falling), roomUp, roomDown});
    up = step == roomUp ? highest(rising) : up + step;
    down = step == roomDown ? lowest(falling) : down - step;
    mark(rising);
    mark(falling);
    const float* fallingRow = matrix.data() + falling * width;
    for (size_t i = 0; i < size; i++) residuals[i] -= step * (risingRow[i] - fallingRow[i]);
  }
}

}  // namespace separatrix
