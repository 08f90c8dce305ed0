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
  float margin(size_t event) const { return outputs_.back().data()[event * kWidthStep]; }

  // `slopes` are those of the loss against each margin. `transposed` is from `transposeWeights`.
  void backward(const float* slopes, const std::vector<Scratch>& transposed, size_t count, float dropout,
                float* gradient);

 private:
  Strided inputsOf(size_t layer) const;

  const NetworkShape& shape_;
  Strided inputs_{};
  // For each layer, [event × width].
  std::vector<Scratch> outputs_, errors_;
};

// Each layer's weights as [output × padded input], but for the first, which no error goes back through.
void transposeWeights(const NetworkShape& shape, const float* parameters, std::vector<Scratch>& transposed);

}  // namespace separatrix
