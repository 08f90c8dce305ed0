#include "kernels/trees/boosting.h"

#include <algorithm>
#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/elementary.h"
#include "kernels/trees/router.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = Gradients::kBlock;

// A negative weight rewards being wrong without limit, so its pull ends this far on the wrong side.
constexpr float kWrongSideLimit = 3;

struct Terms {
  float loss, gradient, hessian;
};

// `signedMargin` is the margin, counted towards the event's own class. So is the gradient.
struct Logistic {
  static Terms at(float signedMargin, float weight) {
    const bool held = (weight < 0) & (signedMargin < -kWrongSideLimit);
    signedMargin = held ? -kWrongSideLimit : signedMargin;
    const float odds = exponential(-std::abs(signedMargin));
    const float likelier = 1 / (1 + odds), rarer = odds * likelier;
    const float wrong = signedMargin < 0 ? likelier : rarer;
    return {weight * (logarithm(1 + odds) - (signedMargin < 0 ? signedMargin : 0)), held ? 0 : weight * wrong,
            std::abs(weight) * likelier * rarer};
  }
};

// The loss and both its derivatives are AdaBoost's weight.
struct Exponential {
  static Terms at(float signedMargin, float weight) {
    const float boosted = std::abs(weight) * exponential(-signedMargin / 2);
    return {boosted, boosted, boosted};
  }
};

template <class Form>
void fillTerms(size_t count, const float* __restrict margins, const uint8_t* __restrict labels,
               const float* __restrict weights, float* __restrict loss, float* __restrict gradient,
               float* __restrict hessian) {
  for (size_t i = 0; i < count; i++) {
    const float sign = static_cast<float>(2 * labels[i] - 1);
    const Terms terms = Form::at(sign * margins[i], weights[i]);
    loss[i] = terms.loss;
    gradient[i] = sign * terms.gradient;
    hessian[i] = terms.hessian;
  }
}

}  // namespace

GrownTree GradientGrower::grow(const float* gradients, const float* hessians, uint32_t seed,
                               uint32_t* leaves) {
  parallelBlocks(dataset_.trainCount, kBlock, [&](size_t begin, size_t end) {
    for (size_t event = begin; event < end; event++) gradients_.gradient[event] = -gradients[event];
    std::copy(hessians + begin, hessians + end, &gradients_.hessian[begin]);
    gradients_.noteBlock(begin, end);
  });
  return sumNodes(grower_.grow(gradients_, seed), dataset_, gradients_, leaves);
}

// Margins, gradients, their totals and the loss are all found while a block is in the cache.
template <class Move>
Losses FusedBoosting::update(const Move& moveMargins) {
  const auto fill = loss_ == FusedLoss::kLogistic ? fillTerms<Logistic> : fillTerms<Exponential>;
  const size_t trainBlocks = blockCount(dataset_.trainCount, kBlock);
  struct Part {
    double loss = 0, weight = 0;
  };
  std::vector<Part> parts(trainBlocks + blockCount(dataset_.eventCount - dataset_.trainCount, kBlock));
  parallelFor(parts.size(), [&](size_t block) {
    const bool trains = block < trainBlocks;
    const size_t first = trains ? block * kBlock : dataset_.trainCount + (block - trainBlocks) * kBlock;
    const size_t count = std::min(kBlock, (trains ? dataset_.trainCount : dataset_.eventCount) - first);
    alignas(64) float losses[kBlock], unused[2][kBlock];
    moveMargins(first, count);
    fill(count, &margins_[first], &dataset_.labels[first], &dataset_.weights[first], losses,
         trains ? &gradients_.gradient[first] : unused[0], trains ? &gradients_.hessian[first] : unused[1]);
    parts[block] = {sumOf(losses, count), sumOfMagnitudes(&dataset_.weights[first], count)};
    if (trains) gradients_.noteBlock(first, first + count);
  });
  const auto mean = [](std::span<const Part> some) {
    Part total;
    for (const Part part : some) total.loss += part.loss, total.weight += part.weight;
    return total.loss / total.weight;
  };
  return {mean(std::span(parts).first(trainBlocks)), mean(std::span(parts).subspan(trainBlocks))};
}

FusedBoosting::FusedBoosting(const Dataset& dataset, const GrowthSettings& settings, FusedLoss loss,
                             float intercept)
    : dataset_(dataset),
      loss_(loss),
      grower_(dataset, settings),
      gradients_(dataset.trainCount),
      margins_(dataset.eventCount),
      leaves_(dataset.eventCount) {
  update([&](size_t first, size_t count) { std::fill_n(&margins_[first], count, intercept); });
}

GrownTree FusedBoosting::grow(uint32_t seed) {
  nodeCount_ = 0;
  GrownTree tree = sumNodes(grower_.grow(gradients_, seed), dataset_, gradients_, leaves_.get());
  nodeCount_ = tree.nodes.size();
  return tree;
}

Losses FusedBoosting::addLastTree(const float* values) {
  return update(
      [&](size_t first, size_t count) { addLeafValues(&leaves_[first], values, count, &margins_[first]); });
}

}  // namespace separatrix
