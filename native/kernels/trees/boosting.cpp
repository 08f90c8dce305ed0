#include "kernels/trees/boosting.h"

#include <algorithm>
#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/elementary.h"
#include "kernels/trees/hashing.h"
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

constexpr size_t kSampledResiduals = 1000;
constexpr float kHuberMedians = 2;
// An event of negative weight whose cross-entropy is at its limit has this normaliser, and pulls no more.
constexpr float kHeld = 1e30f;

// `terms` takes an event's place in the block.
template <class Form>
void fillDerivatives(size_t count, const Form terms, float* __restrict gradient, float* __restrict hessian) {
  for (size_t i = 0; i < count; i++) {
    const Terms own = terms(i);
    gradient[i] = own.gradient, hessian[i] = own.hessian;
  }
}

void softmaxLosses(std::span<const Buffer<float>> logits, size_t first, size_t count,
                   const float* __restrict labels, const float* __restrict weights,
                   float* __restrict normalisers, float* __restrict losses) {
  alignas(64) float largest[kBlock], sums[kBlock];
  std::copy_n(&logits[0][first], count, largest);
  std::fill_n(sums, count, 0.0f);
  std::fill_n(losses, count, 0.0f);
  for (const auto& all : logits) {
    const float* const own = &all[first];
    for (size_t i = 0; i < count; i++) largest[i] = own[i] > largest[i] ? own[i] : largest[i];
  }
  for (size_t label = 0; label < logits.size(); label++) {
    const float *const own = &logits[label][first], name = static_cast<float>(label);
    // As one loop, GCC would merge it with the next class's, and then fail to vectorise it.
    for (size_t i = 0; i < count; i++) sums[i] += exponential(own[i] - largest[i]);
    for (size_t i = 0; i < count; i++) losses[i] += labels[i] == name ? largest[i] - own[i] : 0;
  }
  const float limit = kWrongSideLimit + logarithm(static_cast<float>(logits.size()));
  for (size_t i = 0; i < count; i++) {
    const float excess = logarithm(sums[i]), loss = losses[i] + excess, normaliser = largest[i] + excess;
    const bool held = (weights[i] < 0) & (loss >= limit);
    normalisers[i] = held ? kHeld : normaliser;
    losses[i] = weights[i] * (held ? limit : loss);
  }
}

}  // namespace

// Where most predictions are exact, the mean stands in for the median.
float FusedBoosting::residualScale(const float* lastValues) const {
  const size_t middle = margins_.size() / 2, count = std::min(kSampledResiduals, dataset_.trainCount);
  const bool moves = lastValues && middle + 1 == margins_.size();
  std::vector<float> sizes(count);
  for (size_t i = 0; i < count; i++) {
    const size_t from = i * dataset_.trainCount / count, to = (i + 1) * dataset_.trainCount / count;
    const size_t event = from + mixHash(0, static_cast<uint32_t>(i)) % (to - from);
    const float output = margins_[middle][event] + (moves ? lastValues[leaves_[event]] : 0);
    sizes[i] = std::abs(output - objective_.truths[event]);
  }
  const float mean = static_cast<float>(sumOf(sizes.data(), count) / static_cast<double>(count));
  std::nth_element(sizes.begin(), sizes.begin() + count / 2, sizes.end());
  return std::max(sizes[count / 2] > 0 ? sizes[count / 2] : mean, 1e-20f);
}

void FusedBoosting::findLosses(size_t first, size_t count, float* __restrict losses) {
  const float *const truths = &objective_.truths[first], *const weights = &dataset_.weights[first];
  if (objective_.loss == FusedLoss::kSoftmax) {
    return softmaxLosses(margins_, first, count, truths, weights, &normalisers_[first], losses);
  }
  std::fill_n(losses, count, 0.0f);
  for (size_t k = 0; k < margins_.size(); k++) {
    const float* const outputs = &margins_[k][first];
    const auto add = [&](const auto lossOf) {
      for (size_t i = 0; i < count; i++) losses[i] += weights[i] * lossOf(truths[i] - outputs[i]);
    };
    if (objective_.loss == FusedLoss::kSquared) {
      add([](float excess) { return excess * excess / 2; });
    } else if (objective_.loss == FusedLoss::kHuber) {
      add([](float excess) { return std::abs(excess); });
    } else {
      const float level = objective_.quantiles[k], share = 1 / static_cast<float>(margins_.size());
      add([=](float excess) { return share * (level * excess - (excess < 0 ? excess : 0)); });
    }
  }
}

// The losses of two classes share their work with the derivatives, and so are written here.
void FusedBoosting::findDerivatives(size_t first, size_t count, float* losses, float* gradient,
                                    float* hessian) const {
  const float *const outputs = &margins_[output_][first], *const weights = &dataset_.weights[first];
  if (objective_.truths.empty()) {
    const auto fill = objective_.loss == FusedLoss::kLogistic ? fillTerms<Logistic> : fillTerms<Exponential>;
    return fill(count, outputs, &dataset_.labels[first], weights, losses, gradient, hessian);
  }
  const float *const truths = &objective_.truths[first], scale = scale_;
  const auto fill = [&](const auto terms) { fillDerivatives(count, terms, gradient, hessian); };
  if (objective_.loss == FusedLoss::kSoftmax) {
    const float *const normalisers = &normalisers_[first], label = static_cast<float>(output_);
    fill([=](size_t i) {
      const float rounded = exponential(outputs[i] - normalisers[i]), share = rounded < 1 ? rounded : 1;
      const float pull = weights[i] * ((truths[i] == label ? 1.0f : 0.0f) - share);
      return Terms{0, normalisers[i] == kHeld ? 0 : pull, std::abs(weights[i]) * share * (1 - share)};
    });
  } else if (objective_.loss == FusedLoss::kSquared) {
    fill([=](size_t i) { return Terms{0, weights[i] * (truths[i] - outputs[i]), std::abs(weights[i])}; });
  } else if (objective_.loss == FusedLoss::kHuber) {
    fill([=, bend = kHuberMedians * scale](size_t i) {
      const float excess = truths[i] - outputs[i], size = std::abs(excess);
      const float share = bend / (size > bend ? size : bend);
      return Terms{0, weights[i] * share * excess, std::abs(weights[i]) * share};
    });
  } else {
    fill([=, level = objective_.quantiles[output_]](size_t i) {
      const float excess = truths[i] - outputs[i], size = std::abs(excess);
      return Terms{0, weights[i] * scale * (level - (excess < 0 ? 1.0f : 0.0f)),
                   std::abs(weights[i]) * scale / (2 * (size > scale ? size : scale))};
    });
  }
}

GrownTree GradientGrower::grow(const float* gradients, const float* hessians, uint32_t seed, uint32_t* leaves,
                               std::optional<Tree> cuts) {
  parallelBlocks(dataset_.trainCount, kBlock, [&](size_t begin, size_t end) {
    for (size_t event = begin; event < end; event++) gradients_.gradient[event] = -gradients[event];
    std::copy(hessians + begin, hessians + end, &gradients_.hessian[begin]);
    gradients_.noteBlock(begin, end);
  });
  return sumNodes(cuts ? std::move(*cuts) : grower_.grow(gradients_, seed), dataset_, gradients_, leaves);
}

// Margins, gradients, their totals and the loss are all found while a block is in the cache.
template <class Move>
Losses FusedBoosting::update(const Move& moveMargins) {
  const bool ofTwoClasses = objective_.truths.empty();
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
    if (output_ == 0 && !ofTwoClasses) findLosses(first, count, losses);
    if (trains || ofTwoClasses) {
      findDerivatives(first, count, losses, trains ? &gradients_.gradient[first] : unused[0],
                      trains ? &gradients_.hessian[first] : unused[1]);
    }
    if (output_ == 0) parts[block] = {sumOf(losses, count), sumOfMagnitudes(&dataset_.weights[first], count)};
    if (trains) gradients_.noteBlock(first, first + count);
  });
  const auto mean = [](std::span<const Part> some) {
    Part total;
    for (const Part part : some) total.loss += part.loss, total.weight += part.weight;
    return total.loss / total.weight;
  };
  return {mean(std::span(parts).first(trainBlocks)), mean(std::span(parts).subspan(trainBlocks))};
}

FusedBoosting::FusedBoosting(const Dataset& dataset, const GrowthSettings& settings, FusedObjective objective)
    : dataset_(dataset),
      objective_(std::move(objective)),
      grower_(dataset, settings),
      gradients_(dataset.trainCount),
      normalisers_(objective_.loss == FusedLoss::kSoftmax ? dataset.eventCount : 0),
      leaves_(dataset.eventCount) {
  for (const float intercept : objective_.intercepts) {
    float* const margins = margins_.emplace_back(dataset.eventCount).get();
    parallelBlocks(dataset.eventCount, kBlock,
                   [&](size_t begin, size_t end) { std::fill(margins + begin, margins + end, intercept); });
  }
  if (objective_.loss >= FusedLoss::kHuber) scale_ = residualScale(nullptr);
  update([](size_t, size_t) {});
}

GrownTree FusedBoosting::grow(uint32_t seed, std::optional<Tree> cuts) {
  nodeCount_ = 0;
  GrownTree tree =
      sumNodes(cuts ? std::move(*cuts) : grower_.grow(gradients_, seed), dataset_, gradients_, leaves_.get());
  nodeCount_ = tree.nodes.size();
  return tree;
}

Losses FusedBoosting::addLastTree(const float* values) {
  float* const margins = margins_[output_].get();
  output_ = (output_ + 1) % margins_.size();
  if (output_ == 0 && objective_.loss >= FusedLoss::kHuber) scale_ = residualScale(values);
  return update(
      [&](size_t first, size_t count) { addLeafValues(&leaves_[first], values, count, margins + first); });
}

}  // namespace separatrix
