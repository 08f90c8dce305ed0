#include "kernels/linear.h"

#include <algorithm>
#include <cmath>

#include "kernels/blocks.h"

namespace separatrix {
namespace {

// The sums of so many events stay in the first-level cache while every input is added.
constexpr size_t kCachedEvents = 1024;

double dot(const float* values, const double* weights, size_t count) {
  // One sum for each place in a run lets the loop vectorise without reordering.
  constexpr size_t kRun = 32;
  double sums[kRun] = {};
  for (; count >= kRun; count -= kRun, values += kRun, weights += kRun) {
    for (size_t i = 0; i < kRun; i++) sums[i] += values[i] * weights[i];
  }
  for (size_t i = 0; i < count; i++) sums[i] += values[i] * weights[i];
  return std::accumulate(sums, sums + kRun, 0.0);
}

struct Terms {
  double value, gradient, hessian;
};

Terms termsAt(MarginLoss loss, double signedMargin) {
  if (loss == MarginLoss::kSquaredHinge) {
    const double shortfall = std::max(1 - signedMargin, 0.0);
    return {shortfall * shortfall, -2 * shortfall, shortfall > 0 ? 2.0 : 0.0};
  }
  const double odds = std::exp(-std::abs(signedMargin)), likelier = 1 / (1 + odds), rarer = odds * likelier;
  return {std::log(1 + odds) + std::max(-signedMargin, 0.0), signedMargin > 0 ? -rarer : -likelier,
          rarer * likelier};
}

constexpr size_t kPanelRows = 48, kStripColumns = 32;

}  // namespace

void addColumns(const FloatColumns& inputs, std::span<const double> coefficients, std::span<double> sums) {
  parallelBlocks(sums.size(), kCachedEvents, [&](size_t begin, size_t end) {
    for (size_t input = 0; input < inputs.size(); input++) {
      const double coefficient = coefficients[input];
      const float* values = inputs[input].data();
      for (size_t event = begin; event < end; event++) sums[event] += coefficient * values[event];
    }
  });
}

std::vector<double> weightedSums(const FloatColumns& inputs, std::span<const double> weights) {
  // Tasks are cut both ways, so that a long table and a wide one both have many.
  constexpr size_t kInputsATask = 16;
  const size_t size = inputs.size(), groups = blockCount(size, kInputsATask);
  std::vector<double> partial(blockCount(weights.size(), kBlockOfEvents) * size), sums(size);
  parallelFor(partial.size() / size * groups, [&](size_t task) {
    const size_t block = task / groups, begin = block * kBlockOfEvents, first = task % groups * kInputsATask;
    const size_t count = std::min(kBlockOfEvents, weights.size() - begin);
    for (size_t input = first; input < std::min(first + kInputsATask, size); input++)
      partial[block * size + input] = dot(&inputs[input][begin], &weights[begin], count);
  });
  for (size_t cell = 0; cell < partial.size(); cell++) sums[cell % size] += partial[cell];
  return sums;
}

double findLossTerms(const LossTerms& in) {
  return sumOverBlocks(in.margins.size(), [&](size_t begin, size_t end) {
    double total = 0;
    for (size_t event = begin; event < end; event++) {
      const double weight = in.weights[event], side = 2.0 * in.labels[event] - 1;
      const double signedMargin = side * in.margins[event];
      const bool held = weight < 0 && signedMargin < -in.wrongSideLimit;
      const Terms terms = termsAt(in.loss, held ? -in.wrongSideLimit : signedMargin);
      total += weight * terms.value;
      in.gradients[event] = held ? 0 : weight * side * terms.gradient;
      in.hessians[event] = held ? 0 : static_cast<float>(weight * terms.hessian);
    }
    return total;
  });
}

// Nearly all the work is taking the finished rows out of a panel of new ones, which is a matrix product.
bool factorise(std::span<double> matrix, size_t size, double minPivot) {
  const size_t width = matrix.size() / size;
  const auto row = [&](size_t index) { return matrix.data() + index * width; };
  std::vector<double> factors(size * kPanelRows);
  for (size_t top = 0; top < size; top += kPanelRows) {
    const size_t height = std::min(kPanelRows, size - top), right = std::min(width, size + top + height);
    for (size_t k = 0; k < top; k++) std::copy_n(row(k) + top, height, &factors[k * kPanelRows]);
    parallelBlocks(right - top, kStripColumns, [&](size_t begin, size_t end) {
      const ScratchOf<double> strip(top * kStripColumns), product(height * kStripColumns);
      for (size_t k = 0; k < top; k++) {
        double* to = strip.data() + k * kStripColumns;
        std::fill(std::copy_n(row(k) + top + begin, end - begin, to), to + kStripColumns, 0.0);
      }
      multiply({factors.data(), 1, kPanelRows}, strip.data(), product.data(), height, top, kStripColumns);
      for (size_t i = 0; i < height; i++) {
        for (size_t j = begin; j < end; j++)
          row(top + i)[top + j] -= product.data()[i * kStripColumns + j - begin];
      }
    });
    for (size_t i = top; i < top + height; i++) {
      double* own = row(i);
      for (size_t k = top; k < i; k++) {
        const double *above = row(k), factor = above[i];
        for (size_t j = i; j < right; j++) own[j] -= factor * above[j];
      }
      if (!(own[i] > minPivot)) return false;
      const double scale = 1 / std::sqrt(own[i]);
      for (size_t j = i; j < right; j++) own[j] *= scale;
    }
  }
  return true;
}

}  // namespace separatrix
