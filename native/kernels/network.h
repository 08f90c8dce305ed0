#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// Layer after layer, the parameters are a row of weights for each input and then a row of biases. Each row is
// padded with zeros to paddedWidth(outputs).
struct NetworkShape {
  // The inputs, each hidden layer, and the one output.
  std::vector<size_t> sizes;
  bool tanh;

  size_t layers() const { return sizes.size() - 1; }
  size_t width(size_t layer) const { return paddedWidth(sizes[layer + 1]); }
  // Where a layer's parameters start. At layers() it is their number.
  size_t offset(size_t layer) const {
    return layer == 0 ? 0 : offset(layer - 1) + (sizes[layer - 1] + 1) * width(layer - 1);
  }
};

void networkMargins(const NetworkShape& shape, std::span<const float> parameters, const FloatColumns& inputs,
                    std::span<double> margins);

struct NetworkEvents {
  // A row for each event. They are read in a random order, and by column each value would miss the cache.
  // The rows are in panels of one size, bar a shorter last, as one array could be too large to allocate.
  std::vector<std::span<const float>> panels;
  std::span<const uint8_t> labels;
  std::span<const float> weights;
};

// What training carries from one step to the next, each laid out as the parameters are.
struct NetworkState {
  std::span<float> parameters, meanGradient, meanSquare, averaged;
};

struct StepSettings {
  size_t batch, stepsDone;
  float rate, decay, dropout;
  // The least share of each step's parameters in their running average.
  float averaging;
  // How far on the wrong side an event of negative weight may be pushed.
  float wrongSideLimit;
  uint32_t seed;
};

// One step of Adam for each batch of `order`. Returns the weighted sum of the events' log-losses.
double trainNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkEvents& events,
                    std::span<const uint32_t> order, const StepSettings& settings);

}  // namespace separatrix
