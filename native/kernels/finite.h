#pragma once

#include <span>

namespace separatrix {

bool hasInfinity(std::span<const float> values);

// It is defined for float and double.
template <class T>
bool hasNaN(std::span<const T> values);

}  // namespace separatrix
