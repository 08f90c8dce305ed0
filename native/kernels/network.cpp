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
constexpr size_t kMostShares = 8;
constexpr size_t kParameterBlock = 1 << 12;

// One thread's part of a batch. The shares are fixed by the batch's size, and summed in order.
struct alignas(64) Share {
  Share(const NetworkShape& shape, size_t parameters)
      : pass(shape), inputs(kPass * shape.sizes[0]), gradient(parameters), more(parameters) {}

  NetworkPass pass;
  Scratch inputs, gradient, more;
  double loss = 0;
};

void addTo(float* sums, const float* values, size_t begin, size_t end) {
  for (size_t i = begin; i < end; i++) sums[i] += values[i];
}

void gatherEvents(const NetworkEvents& all, size_t width, std::span<const uint32_t> events, float* block) {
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

// Sets each event's slope of the batch's mean loss, and returns their summed loss.
double lossSlopes(const NetworkPass& pass, const NetworkEvents& all, std::span<const uint32_t> events,
                  const StepSettings& settings, float* slopes) {
  double loss = 0;
  for (size_t i = 0; i < events.size(); i++) {
    const float weight = all.weights[events[i]], side = all.labels[events[i]] ? 1.0f : -1.0f;
    const float own = side * pass.margin(i);
    const bool held = weight < 0 && own < -settings.wrongSideLimit;
    const float lead = held ? -settings.wrongSideLimit : own;
    const float odds = std::exp(-std::min(std::abs(lead), 25.0f));
    loss += weight * (std::log(1 + odds) + std::max(-lead, 0.0f));
    slopes[i] = held ? 0 : -side * weight * (lead > 0 ? odds : 1) / ((1 + odds) * settings.batch);
  }
  return loss;
}

// Adam (Kingma and Ba, 2015), with weight decay kept apart from the gradient (Loshchilov and Hutter, 2019).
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
    const float slope = flushed(gradient[i]);
    mean[i] = flushed(0.9f * mean[i] + 0.1f * slope);
    square[i] = 0.999f * square[i] + 0.001f * slope * slope + 1e-20f;
    parameters[i] = flushed(kept * parameters[i] - rate * mean[i] / std::sqrt(square[i]));
    averaged[i] = flushed(averaged[i] + share * (parameters[i] - averaged[i]));
  }
}

Scratch alignedCopy(std::span<const float> values) {
  Scratch copy(values.size());
  std::copy(values.begin(), values.end(), copy.data());
  return copy;
}

}  // namespace

void networkMargins(const NetworkShape& shape, std::span<const float> given, const FloatColumns& inputs,
                    std::span<double> margins) {
  const Scratch parameters = alignedCopy(given);
  parallelBlocks(margins.size(), 16 * kPass, [&](size_t first, size_t last) {
    NetworkPass pass(shape);
    const Scratch block(inputs.size() * kPass);
    for (size_t begin = first; begin < last; begin += kPass) {
      const size_t count = std::min(kPass, last - begin);
      packEvents(inputs, begin, kPass, block.data());
      pass.forward({block.data(), 1, kPass}, parameters.data(), count);
      for (size_t i = 0; i < count; i++) margins[begin + i] = pass.margin(i);
    }
  });
}

double trainNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkEvents& events,
                    std::span<const uint32_t> order, const StepSettings& settings) {
  const size_t size = state.parameters.size();
  const Scratch parameters = alignedCopy(state.parameters);
  const size_t shareEvents = blockCount(settings.batch, kMostShares * kPass) * kPass;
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
        const auto seed = static_cast<uint32_t>(settings.seed + (start + begin) * 0x632be5abu);
        float slopes[kPass];
        gatherEvents(events, shape.sizes[0], own, share.inputs.data());
        share.pass.forward({share.inputs.data(), shape.sizes[0], 1}, parameters.data(), own.size(),
                           settings.dropout, seed);
        share.loss += lossSlopes(share.pass, events, own, settings, slopes);
        const Scratch& gradient = begin == first ? share.gradient : share.more;
        share.pass.backward(slopes, transposed, own.size(), settings.dropout, gradient.data());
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
  }
  std::copy_n(parameters.data(), size, state.parameters.begin());
  return std::accumulate(shares.begin(), shares.end(), 0.0,
                         [](double sum, const Share& share) { return sum + share.loss; });
}

}  // namespace separatrix
