#pragma once

#include "kernels/trees/entries.h"
#include "kernels/trees/table.h"

namespace separatrix {

enum class Loss { kLogistic, kExponential };

// Means over the sizes of the weights.
struct Losses {
  double train, heldOut;
};

// Sets the training events' gradients from every event's margin (log-odds).
Losses findGradients(Loss loss, const Table& table, std::span<const float> margins, Gradients gradients);

}  // namespace separatrix
