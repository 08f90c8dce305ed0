#include "kernels/trees/boosting.h"

#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/elementary.h"
#include "kernels/trees/router.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = Gradients::kBlock;

// A negative weight rewards being wrong without limit, so its pull ends this far on the wrong side.
constexpr float kNegativeWeightReach = 3;

struct Terms {
  float loss, gradient, curvature;
};

// `lead` is the margin, counted towards the event's own class. So is the gradient.
struct Logistic {
  static Terms at(float lead, float weight) {
    const bool spent = (weight < 0) & (lead < -kNegativeWeightReach);
    lead = spent ? -kNegativeWeightReach : lead;
    const float odds = exponential(-std::abs(lead));
    const float likelier = 1 / (1 + odds), rarer = odds * likelier;
    const float wrong = lead < 0 ? likelier : rarer;
    return {weight * (logarithm(1 + odds) - (lead < 0 ? lead : 0)), spent ? 0 : weight * wrong,
            std::abs(weight) * likelier * rarer};
  }
};

// AdaBoost's weights.
struct Exponential {
  static Terms at(float lead, float weight) {
    const float boosted = std::abs(weight) * exponential(-lead / 2);
    return {boosted, boosted, boosted};
  }
};

template <class Form>
void fillTerms(size_t count, const float* __restrict margins, const uint8_t* __restrict labels,
               const float* __restrict weights, float* __restrict loss, float* __restrict gradient,
               float* __restrict curvature) {
  for (size_t i = 0; i < count; i++) {
    const float sign = static_cast<float>(2 * labels[i] - 1);
    const Terms terms = Form::at(sign * margins[i], weights[i]);
    loss[i] = terms.loss;
    gradient[i] = sign * terms.gradient;
    curvature[i] = terms.curvature;
  }
}

}  // namespace

// Margins, gradients, their totals and the loss are all found while a block is in the cache.
template <class Move>
Losses Boosting::update(const Move& moveMargins) {
  const auto fill = loss_ == Loss::kLogistic ? fillTerms<Logistic> : fillTerms<Exponential>;
  const size_t trainBlocks = blockCount(table_.trainCount, kBlock);
  struct Part {
    double loss = 0, weight = 0;
  };
  std::vector<Part> parts(trainBlocks + blockCount(table_.eventCount - table_.trainCount, kBlock));
  parallelFor(parts.size(), [&](size_t block) {
    const bool trains = block < trainBlocks;
    const size_t first = trains ? block * kBlock : table_.trainCount + (block - trainBlocks) * kBlock;
    const size_t count = std::min(kBlock, (trains ? table_.trainCount : table_.eventCount) - first);
    alignas(64) float losses[kBlock], unused[2][kBlock];
    moveMargins(first, count);
    fill(count, &margins_[first], &table_.labels[first], &table_.weights[first], losses,
         trains ? &gradients_.gradient[first] : unused[0], trains ? &gradients_.curvature[first] : unused[1]);
    parts[block] = {sumOf(losses, count), sumOfSizes(&table_.weights[first], count)};
    if (trains) gradients_.noteBlock(first, first + count);
  });
  const auto mean = [](std::span<const Part> some) {
    Part total;
    for (const Part part : some) total.loss += part.loss, total.weight += part.weight;
    return total.loss / total.weight;
  };
  return {mean(std::span(parts).first(trainBlocks)), mean(std::span(parts).subspan(trainBlocks))};
}

Boosting::Boosting(const Table& table, const GrowthSettings& settings, Loss loss, float intercept)
    : table_(table),
      loss_(loss),
      grower_(table, settings),
      gradients_(table.trainCount),
      margins_(table.eventCount),
      leaves_(table.eventCount) {
  update([&](size_t first, size_t count) { std::fill_n(&margins_[first], count, intercept); });
}

GrownTree Boosting::grow(uint32_t seed) {
  nodeCount_ = 0;
  GrownTree tree = sumNodes(grower_.grow(gradients_, seed), table_, gradients_, leaves_.get());
  nodeCount_ = tree.nodes.size();
  return tree;
}

Losses Boosting::addLastTree(const float* values) {
  return update(
      [&](size_t first, size_t count) { addLeafValues(&leaves_[first], values, count, &margins_[first]); });
}

}  // namespace separatrix
