#pragma once

#include "kernels/network.h"

namespace separatrix {

// Takes a few events through the network, and their errors back, within one thread's cache.
class NetworkPass {
 public:
  static constexpr size_t kEvents = 64;

  explicit NetworkPass(const NetworkShape& shape);

  // `inputs` has a row for each event, and must stay as it is until after `backward`.
  void forward(Strided inputs, const float* parameters, size_t count, float dropout = 0, uint32_t seed = 0);
  float output(size_t event, size_t index) const {
    return outputs_.back().data()[event * outputWidth_ + index];
  }

  // `outputGradients` are those of the loss, as [event × output]. `transposed` is from `transposeWeights`.
  void backward(const float* outputGradients, const std::vector<Scratch>& transposed, size_t count,
                float dropout, float* gradient);

 private:
  Strided inputsOf(size_t layer) const;

  const NetworkShape& shape_;
  const size_t outputWidth_;
  Strided inputs_{};
  // Each layer has [event × width] of each. Only SiLU needs `slopes_`, as its output does not settle its
  // slope.
  std::vector<Scratch> outputs_, errors_, slopes_;
};

// Gives each layer's weights as [output × padded input], but for the first, which no error goes back through.
void transposeWeights(const NetworkShape& shape, const float* parameters, std::vector<Scratch>& transposed);

}  // namespace separatrix
