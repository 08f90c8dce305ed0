#include "kernels/network-pass.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "kernels/floats.h"
#include "kernels/threads.h"

namespace separatrix {
namespace {

template <class Function>
void addBiases(float* values, const float* biases, size_t count, size_t width, Function activation) {
  for (size_t event = 0; event < count; event++, values += width) {
    for (size_t i = 0; i < width; i += kLanes)
      store(values + i, activation(load(values + i) + load(biases + i)));
  }
}

Floats tanhOf(Floats x) {
  const Floats grown = powerOfTwo(x * broadcast(2 * std::numbers::log2e_v<float>));
  return (grown - broadcast(1)) / (grown + broadcast(1));
}

Floats siluOf(Floats x, float* slope) {
  const Floats one = broadcast(1);
  const Floats gate = one / (one + powerOfTwo(x * broadcast(-std::numbers::log2e_v<float>)));
  const Floats output = x * gate;
  store(slope, multiplyAdd(output, one - gate, gate));
  return output;
}

void dropOut(float* values, uint32_t count, float dropout, uint32_t seed) {
  const auto threshold = static_cast<uint32_t>(dropout * 4294967296.0);
  const float boost = 1 / (1 - dropout);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t hash = (seed + i) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    values[i] *= hash < threshold ? 0.0f : boost;
  }
}

// An output of exactly 0 was dropped, or is padding, or is a ReLU that is off.
void throughActivation(float* errors, const float* outputs, const float* slopes, size_t count,
                       Activation activation, float dropout) {
  const float boost = 1 / (1 - dropout), saturation = activation == Activation::kTanh ? 1 - dropout : 0;
  if (activation == Activation::kSilu) {
    for (size_t i = 0; i < count; i++) errors[i] *= (outputs[i] == 0 ? 0.0f : boost) * slopes[i];
    return;
  }
  for (size_t i = 0; i < count; i++) {
    errors[i] *= outputs[i] == 0 ? 0.0f : boost - saturation * outputs[i] * outputs[i];
  }
}

}  // namespace

NetworkPass::NetworkPass(const NetworkShape& shape)
    : shape_(shape), outputWidth_(shape.width(shape.layers() - 1)) {
  for (size_t layer = 0; layer < shape.layers(); layer++) {
    outputs_.emplace_back(kEvents * shape.width(layer));
    errors_.emplace_back(kEvents * shape.width(layer));
    slopes_.emplace_back(kEvents * shape.width(layer));
  }
}

Strided NetworkPass::inputsOf(size_t layer) const {
  if (layer == 0) return inputs_;
  return {outputs_[layer - 1].data(), shape_.width(layer - 1), 1};
}

void NetworkPass::forward(Strided inputs, const float* parameters, size_t count, float dropout,
                          uint32_t seed) {
  inputs_ = inputs;
  for (size_t layer = 0; layer < shape_.layers(); layer++) {
    const size_t depth = shape_.sizes[layer], width = shape_.width(layer);
    const float* weights = parameters + shape_.offset(layer);
    const float* biases = weights + depth * width;
    float* outputs = outputs_[layer].data();
    multiply(inputsOf(layer), weights, outputs, count, depth, width);
    if (layer + 1 == shape_.layers())
      return addBiases(outputs, biases, count, width, [](Floats x) { return x; });
    if (shape_.activation == Activation::kTanh) {
      addBiases(outputs, biases, count, width, [](Floats x) { return tanhOf(x); });
    } else if (shape_.activation == Activation::kSilu) {
      float* slopes = slopes_[layer].data();
      addBiases(outputs, biases, count, width,
                [&](Floats x) { return siluOf(x, std::exchange(slopes, slopes + kLanes)); });
    } else {
      addBiases(outputs, biases, count, width, [](Floats x) { return larger(broadcast(0), x); });
    }
    const auto units = static_cast<uint32_t>(count * width);
    if (dropout > 0) dropOut(outputs, units, dropout, seed);
    seed += units;
  }
}

void NetworkPass::backward(const float* outputGradients, const std::vector<Scratch>& transposed, size_t count,
                           float dropout, float* gradient) {
  const size_t outputCount = shape_.sizes.back();
  float* const lastErrors = errors_.back().data();
  std::fill_n(lastErrors, count * outputWidth_, 0.0f);
  for (size_t output = 0; output < outputCount; output++) {
    for (size_t event = 0; event < count; event++)
      lastErrors[event * outputWidth_ + output] = outputGradients[event * outputCount + output];
  }

  for (size_t layer = shape_.layers(); layer-- > 0;) {
    const size_t inputCount = shape_.sizes[layer], width = shape_.width(layer);
    const float* errors = errors_[layer].data();
    const Strided inputs = inputsOf(layer);
    float* own = gradient + shape_.offset(layer);
    multiply({inputs.data, inputs.columnStep, inputs.rowStep}, errors, own, inputCount, count, width);
    const float one = 1;
    multiply({&one, 0, 0}, errors, own + inputCount * width, 1, count, width);
    if (layer == 0) return;

    const size_t before = shape_.width(layer - 1);
    float* earlier = errors_[layer - 1].data();
    multiply({errors, width, 1}, transposed[layer - 1].data(), earlier, count, shape_.sizes[layer + 1],
             before);
    throughActivation(earlier, inputs.data, slopes_[layer - 1].data(), count * before, shape_.activation,
                      dropout);
  }
}

void transposeWeights(const NetworkShape& shape, const float* parameters, std::vector<Scratch>& transposed) {
  for (size_t layer = 1; layer < shape.layers(); layer++) {
    const size_t inputs = shape.sizes[layer], outputs = shape.sizes[layer + 1];
    const size_t width = shape.width(layer), before = shape.width(layer - 1);
    if (transposed.size() < layer) {
      std::fill_n(transposed.emplace_back(outputs * before).data(), outputs * before, 0.0f);
    }
    const float* from = parameters + shape.offset(layer);
    float* to = transposed[layer - 1].data();
    parallelBlocks(outputs, 64, [&](size_t begin, size_t end) {
      for (size_t input = 0; input < inputs; input++) {
        for (size_t output = begin; output < end; output++)
          to[output * before + input] = from[input * width + output];
      }
    });
  }
}

}  // namespace separatrix
