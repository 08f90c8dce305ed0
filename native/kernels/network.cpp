#include "kernels/network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/network-pass.h"
#include "kernels/simd.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

constexpr size_t kPass = NetworkPass::kEvents;
constexpr size_t kMaxShares = 8;
constexpr size_t kParameterBlock = 1 << 12;

// A share is one thread's part of a batch. The shares are fixed by the batch's size, and summed in order.
struct alignas(64) Share {
  Share(const NetworkShape& shape, size_t parameters)
      : pass(shape),
        inputs(kPass * shape.sizes[0]),
        outputGradients(kPass * shape.sizes.back()),
        gradient(parameters),
        more(parameters) {}

  NetworkPass pass;
  Scratch inputs, outputGradients, gradient, more;
  double loss = 0;
};

void addTo(float* sums, const float* values, size_t begin, size_t end) {
  for (size_t i = begin; i < end; i++) sums[i] += values[i];
}

void gatherEvents(const NetworkData& all, size_t width, std::span<const uint32_t> events, float* block) {
  const auto panelRows = static_cast<uint32_t>(all.panels[0].size() / width);
  const auto rowOf = [&](uint32_t event) {
    return &all.panels[event / panelRows][event % panelRows * width];
  };
  // The events are scattered, so all are asked for before the first is waited for.
  for (const uint32_t event : events) {
    for (size_t i = 0; i < std::min<size_t>(width, 64); i += 16) prefetch(rowOf(event) + i);
    prefetch(&all.weights[event]);
    prefetch(&all.labels[event]);
  }
  for (const uint32_t event : events) block = std::copy_n(rowOf(event), width, block);
}

// Sets each event's gradient of the batch's mean loss, and returns their summed loss.
double logLossGradients(const NetworkPass& pass, const NetworkData& all, std::span<const uint32_t> events,
                        const StepSettings& settings, float* gradients) {
  double loss = 0;
  for (size_t i = 0; i < events.size(); i++) {
    const float weight = all.weights[events[i]], side = all.labels[events[i]] ? 1.0f : -1.0f;
    const float own = side * pass.output(i, 0);
    const bool held = weight < 0 && own < -settings.wrongSideLimit;
    const float signedMargin = held ? -settings.wrongSideLimit : own;
    const float odds = std::exp(-std::min(std::abs(signedMargin), 25.0f));
    loss += weight * (std::log(1 + odds) + std::max(-signedMargin, 0.0f));
    gradients[i] = held ? 0 : -side * weight * (signedMargin > 0 ? odds : 1) / ((1 + odds) * settings.batch);
  }
  return loss;
}

// Takes a step of Adam (Kingma and Ba, 2015), with weight decay kept apart from the gradient (Loshchilov and
// Hutter, 2019).
void adamStep(const NetworkState& state, float* __restrict parameters, const float* __restrict gradient,
              size_t begin, size_t end, size_t step, const StepSettings& settings) {
  const auto steps = static_cast<double>(step);
  const auto rate =
      static_cast<float>(settings.rate * std::sqrt(1 - std::pow(0.999, steps)) / (1 - std::pow(0.9, steps)));
  const float kept = 1 - settings.rate * settings.decay;
  const float share = std::max(settings.averaging, 4.0f / (step + 3));
  float* __restrict mean = state.meanGradient.data();
  float* __restrict square = state.meanSquare.data();
  float* __restrict averaged = state.averaged.data();
  // What belongs to a dead unit would decay into subnormal numbers, which are very slow.
  const auto flushed = [](float value) { return std::abs(value) < 1e-15f ? 0.0f : value; };
  for (size_t i = begin; i < end; i++) {
    const float g = flushed(gradient[i]);
    mean[i] = flushed(0.9f * mean[i] + 0.1f * g);
    square[i] = 0.999f * square[i] + 0.001f * g * g + 1e-20f;
    parameters[i] = flushed(kept * parameters[i] - rate * mean[i] / std::sqrt(square[i]));
    averaged[i] = flushed(averaged[i] + share * (parameters[i] - averaged[i]));
  }
}

// An input whose weights the gradients do not hold up falls to 0, and so adds no noise (Yuan and Lin, 2006).
void shrinkInputs(const NetworkShape& shape, float* weights, float step) {
  const size_t width = shape.width(0);
  for (size_t input = 0; input < shape.sizes[0]; input++, weights += width) {
    float squares[kWidthStep] = {};
    for (size_t first = 0; first < width; first += kWidthStep) {
      for (size_t i = 0; i < kWidthStep; i++) squares[i] += weights[first + i] * weights[first + i];
    }
    const float size =
        std::sqrt(std::accumulate(std::begin(squares), std::end(squares), 0.0f) / shape.sizes[1]);
    const float kept = size > step ? 1 - step / size : 0;
    for (size_t i = 0; i < width; i++) weights[i] *= kept;
  }
}

Scratch alignedCopy(std::span<const float> values) {
  Scratch copy(values.size());
  std::copy(values.begin(), values.end(), copy.data());
  return copy;
}

uint32_t dropoutSeed(const StepSettings& settings, size_t position) {
  return static_cast<uint32_t>(settings.seed + (settings.eventsDone + position) * 0x632be5abu);
}

void copyOutputs(const NetworkPass& pass, size_t begin, size_t count, const OutputColumns& outputs) {
  for (size_t output = 0; output < outputs.size(); output++) {
    for (size_t i = 0; i < count; i++) outputs[output][begin + i] = pass.output(i, output);
  }
}

// `findGradients(pass, position, events, gradients)` is the loss. It is given up to kPass events, from that
// position of `order`.
template <class FindGradients>
double takeSteps(const NetworkShape& shape, const NetworkState& state, const NetworkData& events,
                 std::span<const uint32_t> order, const StepSettings& settings,
                 const FindGradients& findGradients) {
  const size_t size = state.parameters.size();
  const Scratch parameters = alignedCopy(state.parameters);
  const size_t shareEvents = blockCount(settings.batch, kMaxShares * kPass) * kPass;
  std::vector<Share> shares;
  while (shares.size() < blockCount(settings.batch, shareEvents)) shares.emplace_back(shape, size);
  std::vector<Scratch> transposed;

  size_t step = settings.stepsDone;
  for (size_t start = 0; start < order.size(); start += settings.batch) {
    const size_t count = std::min(settings.batch, order.size() - start);
    transposeWeights(shape, parameters.data(), transposed);
    parallelBlocks(count, shareEvents, [&](size_t first, size_t last) {
      Share& share = shares[first / shareEvents];
      for (size_t begin = first; begin < last; begin += kPass) {
        const auto own = order.subspan(start + begin, std::min(kPass, last - begin));
        gatherEvents(events, shape.sizes[0], own, share.inputs.data());
        share.pass.forward({share.inputs.data(), shape.sizes[0], 1}, parameters.data(), own.size(),
                           settings.dropout, dropoutSeed(settings, start + begin));
        share.loss += findGradients(share.pass, start + begin, own, share.outputGradients.data());
        const Scratch& gradient = begin == first ? share.gradient : share.more;
        share.pass.backward(share.outputGradients.data(), transposed, own.size(), settings.dropout,
                            gradient.data());
        if (begin > first) addTo(share.gradient.data(), share.more.data(), 0, size);
      }
    });
    step++;
    parallelBlocks(size, kParameterBlock, [&](size_t begin, size_t end) {
      float* gradient = shares[0].gradient.data();
      for (size_t other = 1; other < blockCount(count, shareEvents); other++) {
        addTo(gradient, shares[other].gradient.data(), begin, end);
      }
      adamStep(state, parameters.data(), gradient, begin, end, step, settings);
    });
    if (settings.sparsity > 0) shrinkInputs(shape, parameters.data(), settings.rate * settings.sparsity);
  }
  std::copy_n(parameters.data(), size, state.parameters.begin());
  return std::accumulate(shares.begin(), shares.end(), 0.0,
                         [](double sum, const Share& share) { return sum + share.loss; });
}

}  // namespace

void networkOutputs(const NetworkShape& shape, std::span<const float> given, const FloatColumns& inputs,
                    const OutputColumns& outputs) {
  const Scratch parameters = alignedCopy(given);
  parallelBlocks(outputs[0].size(), 16 * kPass, [&](size_t first, size_t last) {
    NetworkPass pass(shape);
    const Scratch block(inputs.size() * kPass);
    for (size_t begin = first; begin < last; begin += kPass) {
      const size_t count = std::min(kPass, last - begin);
      packEvents(inputs, begin, kPass, block.data());
      pass.forward({block.data(), 1, kPass}, parameters.data(), count);
      copyOutputs(pass, begin, count, outputs);
    }
  });
}

void batchOutputs(const NetworkShape& shape, std::span<const float> given, const NetworkData& events,
                  std::span<const uint32_t> batch, const StepSettings& settings,
                  const OutputColumns& outputs) {
  const Scratch parameters = alignedCopy(given);
  parallelBlocks(batch.size(), kPass, [&](size_t begin, size_t end) {
    NetworkPass pass(shape);
    const Scratch block(shape.sizes[0] * kPass);
    gatherEvents(events, shape.sizes[0], batch.subspan(begin, end - begin), block.data());
    pass.forward({block.data(), shape.sizes[0], 1}, parameters.data(), end - begin, settings.dropout,
                 dropoutSeed(settings, begin));
    copyOutputs(pass, begin, end - begin, outputs);
  });
}

void stepNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkData& events,
                 std::span<const uint32_t> batch, const StepSettings& settings,
                 const FloatColumns& gradients) {
  const auto copyGradients = [&](const NetworkPass&, size_t position, std::span<const uint32_t> own,
                                 float* to) {
    for (size_t i = 0; i < own.size(); i++) {
      for (const auto column : gradients) *to++ = column[position + i] / static_cast<float>(settings.batch);
    }
    return 0.0;
  };
  takeSteps(shape, state, events, batch, settings, copyGradients);
}

double trainNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkData& events,
                    std::span<const uint32_t> order, const StepSettings& settings) {
  const auto logLoss = [&](const NetworkPass& pass, size_t, std::span<const uint32_t> own, float* to) {
    return logLossGradients(pass, events, own, settings, to);
  };
  return takeSteps(shape, state, events, order, settings, logLoss);
}

}  // namespace separatrix
