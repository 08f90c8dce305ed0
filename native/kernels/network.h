#pragma once

#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

// SiLU is x times the logistic function of x (Elfwing, Uchibe and Doya, 2018).
enum class Activation { kRelu, kTanh, kSilu };

// Layer after layer, the parameters are a row of weights for each input and then a row of biases. Each row is
// padded with zeros to paddedWidth(outputs).
struct NetworkShape {
  // These count the inputs, the units of each hidden layer, and the outputs.
  std::vector<size_t> sizes;
  Activation activation;

  size_t layers() const { return sizes.size() - 1; }
  size_t width(size_t layer) const { return paddedWidth(sizes[layer + 1]); }
  // Gives where a layer's parameters start. At layers() it is their number.
  size_t offset(size_t layer) const {
    return layer == 0 ? 0 : offset(layer - 1) + (sizes[layer - 1] + 1) * width(layer - 1);
  }
};

// Each output has a column, with a value for each event.
using OutputColumns = std::vector<std::span<double>>;

void networkOutputs(const NetworkShape& shape, std::span<const float> parameters, const FloatColumns& inputs,
                    const OutputColumns& outputs);

struct NetworkData {
  // Each event has a row. They are read in a random order, and by column each value would miss the cache.
  // The rows are in panels of one size, bar a shorter last, as one array could be too large to allocate.
  std::vector<std::span<const float>> panels;
  // Only the fused log-loss reads these two.
  std::span<const uint8_t> labels;
  std::span<const float> weights;
};

// Training carries these from one step to the next, each laid out as the parameters are.
struct NetworkState {
  std::span<float> parameters, meanGradient, meanSquare, averaged;
};

struct StepSettings {
  size_t batch, stepsDone;
  // This many events of the epoch came before `order`. With the seed, it settles which units drop out.
  size_t eventsDone;
  float rate, decay, dropout;
  // Each step shortens the weights of each input, as one vector, by this times the rate (the group lasso).
  float sparsity;
  // Each step's parameters have at least this share in their running average.
  float averaging;
  // An event of negative weight is pushed no further than this on the wrong side.
  float wrongSideLimit;
  uint32_t seed;
};

// Gives the outputs of one batch as the next step will see them, with the same units dropped.
void batchOutputs(const NetworkShape& shape, std::span<const float> parameters, const NetworkData& events,
                  std::span<const uint32_t> batch, const StepSettings& settings,
                  const OutputColumns& outputs);

// Takes a step of Adam on one batch, given the gradient of each event's loss by each of those outputs.
void stepNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkData& events,
                 std::span<const uint32_t> batch, const StepSettings& settings,
                 const FloatColumns& gradients);

// The log-loss's fast path takes a step for each batch of `order`, and returns the weighted sum of the
// losses.
double trainNetwork(const NetworkShape& shape, const NetworkState& state, const NetworkData& events,
                    std::span<const uint32_t> order, const StepSettings& settings);

}  // namespace separatrix
