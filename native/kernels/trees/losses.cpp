#include "kernels/trees/losses.h"

#include <cmath>

#include "kernels/threads.h"
#include "kernels/trees/elementary.h"
#include "kernels/trees/summing.h"

namespace separatrix {
namespace {

constexpr size_t kBlock = 4096;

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

Losses findGradients(Loss loss, const Table& table, std::span<const float> margins, Gradients gradients) {
  const auto fill = loss == Loss::kLogistic ? fillTerms<Logistic> : fillTerms<Exponential>;
  const size_t trainBlocks = blockCount(table.trainCount, kBlock);
  struct Part {
    double loss = 0, weight = 0;
  };
  std::vector<Part> parts(trainBlocks + blockCount(table.eventCount - table.trainCount, kBlock));
  parallelFor(parts.size(), [&](size_t block) {
    const bool trains = block < trainBlocks;
    const size_t first = trains ? block * kBlock : table.trainCount + (block - trainBlocks) * kBlock;
    const size_t count = std::min(kBlock, (trains ? table.trainCount : table.eventCount) - first);
    float losses[kBlock], unused[2][kBlock];
    fill(count, &margins[first], &table.labels[first], &table.weights[first], losses,
         trains ? &gradients.gradient[first] : unused[0], trains ? &gradients.curvature[first] : unused[1]);
    parts[block] = {sumInLanes(count, [&](size_t i) { return losses[i]; }),
                    sumOfSizes(&table.weights[first], count)};
  });
  const auto mean = [](std::span<const Part> some) {
    Part total;
    for (const Part part : some) total.loss += part.loss, total.weight += part.weight;
    return total.loss / total.weight;
  };
  return {mean(std::span(parts).first(trainBlocks)), mean(std::span(parts).subspan(trainBlocks))};
}

}  // namespace separatrix
